"""An assembler and an interpreter for a small stack machine."""

from enum import Enum, auto

from jibe import njit


class Code(Enum):
    PUSH = auto()
    LOAD = auto()
    STORE = auto()
    ADD = auto()
    MULTIPLY = auto()
    JUMP_IF = auto()
    EMIT = auto()


def assemble(source):
    program, labels, names = [], {}, {}
    for line in source.strip().split("\n"):
        word, *operands = line.split()
        if word.endswith(":"):
            labels[word[:-1]] = len(program)
            continue
        code, operand = Code[word.upper()], 0
        if code is Code.PUSH:
            operand = int(operands[0])
        elif code is Code.JUMP_IF:
            operand = labels[operands[0]]
        elif operands:
            operand = names.setdefault(operands[0], len(names))
        program.append((code, operand))
    return program, len(names)


@njit
def run(source):
    program, variable_count = assemble(source)
    stack, variables, output, counter = [], [0] * variable_count, [], 0
    while counter < len(program):
        code, operand = program[counter]
        counter += 1
        match code:
            case Code.PUSH:
                stack.append(operand)
            case Code.LOAD:
                stack.append(variables[operand])
            case Code.STORE:
                variables[operand] = stack.pop()
            case Code.ADD:
                stack.append(stack.pop() + stack.pop())
            case Code.MULTIPLY:
                stack.append(stack.pop() * stack.pop())
            case Code.JUMP_IF if stack.pop():
                counter = operand
            case Code.EMIT:
                output.append(stack[-1])
    return output


def main(rng):
    steps = f"push {rng.integers(8, 15)}; store n; push 1; again:; load n; multiply; emit; "
    return run((steps + "load n; push -1; add; store n; load n; jump_if again").replace(";", "\n"))
