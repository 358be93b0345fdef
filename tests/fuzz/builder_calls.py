"""Translates Python into the words that builder.c reads, one line for each statement."""

import ast

# In the order of jibe_operator.
OPERATORS = (
    "Add Sub Mult Div FloorDiv Mod Pow MatMult LShift RShift BitAnd BitOr BitXor And Or "
    "Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn USub UAdd Invert Not"
).split()


class Untranslatable(Exception):
    """The builder has no call for it."""


def number_of(operator):
    return OPERATORS.index(type(operator).__name__)


def constant(value):
    match value:
        case None:
            return "none"
        case bool():
            return f"boolean:{value:d}"
        case int():
            return f"int:{value}" if value < 2**63 else f"digits:16:{value:x}"
        case float():
            return f"float:{value}"
        case complex():
            return f"imaginary:{value.imag}"
        case str():
            return "string:" + "".join(value.split())
    return "ellipsis"


def call(word, *operands):
    return " ".join([*map(expression, operands), word])


def expression(node):
    match node:
        case None:
            return "null"
        case ast.Constant(value):
            return constant(value)
        case ast.Name(name):
            return f"name:{name}"
        case ast.Attribute(value, name):
            return call(f"attribute:{name}", value)
        case ast.Subscript(value, index):
            return call("subscript", value, index)
        case ast.Slice(start, stop, step):
            return call("slice", start, stop, step)
        case ast.Tuple(items) | ast.List(items):
            return call(f"{type(node).__name__.lower()}:{len(items)}", *items)
        case ast.Call(callee, arguments, keywords):
            return call(f"call:{len(arguments + keywords)}", callee, *arguments, *keywords)
        case ast.Starred(value):
            return call("starred", value)
        case ast.keyword(name, value):
            return call(f"keyword:{name}", value)
        case ast.UnaryOp(operator, operand):
            return call(f"unary:{number_of(operator)}", operand)
        case ast.BinOp(left, operator, right) | ast.BoolOp(operator, [left, *_, right]):
            return call(f"binary:{number_of(operator)}", left, right)
        case ast.Compare(left, operators, rest):
            return call(f"compare:{len(rest) + 1}:{number_of(operators[0])}", left, *rest)
        case ast.IfExp(condition, then, otherwise):
            return call("conditional", condition, then, otherwise)
    return "parse:" + ast.unparse(node).replace(" ", "\t")


def parameters(arguments):
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    described = [(1, *pair) for pair in zip(positional, defaults, strict=True)]
    described += [(2, arguments.vararg, None)] if arguments.vararg else []
    for pair in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        described.append((3, *pair))
    for kind, each, default in described:
        if kind == 1 and not each.annotation and not default:
            yield f"parameter:{each.arg}"
        else:
            yield call(f"parameter_with:{kind}:{each.arg}", each.annotation, default)


def block(opening, *parts):
    yield opening
    yield from (" " + line for part in parts for line in part)
    yield " end"


def suite(statements, otherwise=()):
    for each in statements:
        yield from statement(each)
    if otherwise:
        yield "else"
        yield from suite(otherwise)


def statement(node):
    match node:
        case ast.FunctionDef(name, arguments, body, decorators):
            decorating = (call("decorator", each) for each in decorators)
            return block(f"def:{name}", parameters(arguments), decorating, suite(body))
        case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
            return block(call(type(node).__name__.lower(), test), suite(body, otherwise))
        case ast.For(target, iterable, body, otherwise):
            return block(call("for", target, iterable), suite(body, otherwise))
        case ast.Import(names):
            return [f"import:{each.name}:{each.asname or each.name}" for each in names]
        case ast.ImportFrom(module, names):
            return [f"import:{module}.{each.name}:{each.asname or each.name}" for each in names]
        case ast.Assign([ast.Name(name)], value) if node.col_offset == 0:
            return [call(f"constant:{name}", value)]
        case ast.Assign([target], value):
            return [call("assign", target, value)]
        case ast.Assign(targets, value):
            return [call(f"assign_each:{len(targets)}", *targets, value)]
        case ast.AugAssign(target, operator, value):
            return [call(f"augment:{number_of(operator)}", target, value)]
        case ast.Expr(value):
            return [call("expression", value)]
        case ast.Return(value) | ast.Raise(value):
            return [call(type(node).__name__.lower(), value)]
        case ast.Assert(test, message):
            return [call("assertion", test, message)]
        case ast.Break() | ast.Continue():
            return [type(node).__name__.lower()]
        case ast.Pass():
            return [f"at:{node.lineno}:{node.col_offset}"]
    raise Untranslatable


def translate(module):
    return "".join(line + "\n" for line in suite(module.body))
