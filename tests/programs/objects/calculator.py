"""Tokenising arithmetic, and evaluating it by the shunting-yard algorithm."""

from jibe import njit

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}


class FormulaError(ValueError):
    pass


def tokens(text):
    position = 0
    while position < len(text):
        start, position = position, position + 1
        if text[start].isalnum():
            while position < len(text) and (text[position].isalnum() or text[position] == "."):
                position += 1
        if not text[start].isspace():
            yield text[start:position]


def apply(symbol, values):
    right, left = values.pop(), values.pop()
    match symbol:
        case "+":
            values.append(left + right)
        case "-":
            values.append(left - right)
        case "*":
            values.append(left * right)
        case _:
            values.append(left / right)


def evaluate(text, variables):
    values, pending = [], []
    for token in tokens(text):
        if token in PRECEDENCE:
            while pending and PRECEDENCE.get(pending[-1], 0) >= PRECEDENCE[token]:
                apply(pending.pop(), values)
            pending.append(token)
        elif token == "(":
            pending.append(token)
        elif token == ")":
            while (symbol := pending.pop()) != "(":
                apply(symbol, values)
        elif token[0].isdigit():
            values.append(float(token))
        elif token in variables:
            values.append(variables[token])
        else:
            raise FormulaError(f"unknown name {token!r}")
    while pending:
        apply(pending.pop(), values)
    return values[0]


@njit
def answers(formulas, variables):
    lines = []
    for formula in formulas:
        try:
            lines.append(f"{formula} = {evaluate(formula, variables):.6g}")
        except FormulaError as error:
            lines.append(str(error))
        except (IndexError, ZeroDivisionError):
            lines.append("no value")
    return lines


def main(rng):
    formulas = ["1 + 2 * 3", "(x - 1.5) / (y * 4)", "z + 1", "2 *", "1 / (2 - 2)", "8 / 4 / 2"]
    return answers(formulas, {"x": rng.random(), "y": 0.25})
