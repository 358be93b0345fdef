"""The expressions and statements on containers and strings, as tables of templates.

A row is `result type | operand types | template`. `T` and `U` stand for any type of item, and `K`
for one that can be a key. Each template keeps numbers small and containers short, so that no kernel
overflows or runs for long. An operand written `@type` is a variable.
"""

ITEMS = ["int", "int", "float", "str", "str", "tuple[int,str]", "tuple[int,int]", "list[int]"]
KEYS = ["int", "int", "str", "tuple[int,int]", "tuple[int,str]", "float"]

LEAVES = {
    "bool": ["True", "False"],
    "int": ["0", "1", "2", "3", "5", "7", "(-1)", "(-2)", "40"],
    "float": ["0.5", "2.0", "(-1.25)", "0.1"],
    "str": ["''", "'a'", "'b'", "' '", "'ab, ba'", "'Zoë  7'", "'12'", "'ж€'", "'\\U0001f600x'"],
    "tuple[int,str]": ["(1, 'a')", "(0, '')"],
    "tuple[int,int]": ["(1, 2)", "(0, 0)"],
    "list": ["[]"],
    "dict": ["dict()"],
    "set": ["set()"],
    "deque": ["deque()", "deque(maxlen=3)"],
}

EXPRESSIONS = """
int | int int | (({0} + {1}) % 97)
int | int int | ({0} * {1} % 89 - 9)
int | int int | ({0} // ({1} + 2))
int | float | int({0})
int | list[T] | len({0})
int | dict[K,T] | len({0})
int | set[K] | len({0})
int | deque[T] | len({0})
int | str | len({0})
int | list[int] | (sum({0}) % 97)
int | list[T] T | {0}.count({1})
int | list[T] T | ({0} + [{1}]).index({1})
int | list[T] T | bisect.bisect(sorted({0}), {1})
int | str str | {0}.find({1})
int | str str int | {0}.rfind({1}, {2})
int | str str | {0}.count({1})
int | str | (ord(({0} + 'q')[0]) % 97)
int | int | int(str({0}))
int | str | (int({0}[:2]) if {0}[:2].strip().isdigit() else 4)
int | tuple[int,str] | {0}[0]
int | tuple[int,int] | {0}[-1]
int | tuple[int,int] | (hash({0}) % 97)
float | int | ({0} / 4)
float | float float | (({0} - {1}) % 64.0)
float | list[float] | (sum({0}, 0.5) % 64.0)
float | float | float(repr({0}))
bool | T T | ({0} < {1})
bool | T T | ({0} == {1})
bool | bool bool | ({0} and not {1})
bool | bool bool | ({0} or {1})
bool | T list[T] | ({0} in {1})
bool | K dict[K,T] | ({0} in {1})
bool | K set[K] | ({0} not in {1})
bool | T deque[T] | ({0} in {1})
bool | str str | ({0} in {1})
bool | list[T] | bool({0})
bool | list[T] list[T] | ({0} <= {1})
bool | list[T] list[T] | ({0} != {1})
bool | @list[T] @list[T] | ({0} is {1})
bool | dict[K,T] dict[K,T] | ({0} == {1})
bool | set[K] set[K] | ({0} <= {1})
bool | set[K] set[K] | {0}.isdisjoint({1})
bool | str str | {0}.startswith({1})
bool | str | {0}.isalpha()
str | str str | ({0} + {1})[:12]
str | str int | ({0} * ({1} % 3))[:12]
str | str int int | {0}[{1}:{2}]
str | str int | {0}[::{1} or -1]
str | str int | ({0} + 'é')[{1} % 2 - 1]
str | str | {0}.upper()[:12]
str | str | {0}.title()[:12]
str | str | {0}.strip()
str | str str | {0}.rstrip({1})
str | str str str | {0}.replace({1}, {2})[:12]
str | str int | {0}.center({1} % 9, '*')
str | str str | {0}.partition({1} or ',')[2]
str | str list[str] | {0}.join({1})[:12]
str | str | {0}.encode().decode()
str | int | chr({0} % 26 + 97)
str | T | str({0})[:12]
str | list[T] | repr({0})[-12:]
str | dict[K,T] | str({0})[:12]
str | int float | '{{:+03d}}|{{:.2f}}'.format({0}, {1})
str | int str | ('%3d%s' % ({0}, {1}))[:12]
str | @int @str | f'{{{0}:x}}{{{1}!r:>6}}'[:12]
str | tuple[int,str] | {0}[1]
tuple[int,str] | int str | ({0}, {1})
tuple[int,int] | int int | ({0}, {1})
tuple[int,int] | int | divmod({0}, 3)
T | bool T T | ({1} if {0} else {2})
T | T T | min({0}, {1})
T | list[T] T | max({0}, default={1})
T | list[T] T int | ({0} + [{1}, {1}])[{2} % 4 - 2]
T | @list[T] int T | ({0}[{1} % 3 - 1] if len({0}) > 1 else {2})
T | @list[T] T | ({0}.pop() if {0} else {1})
T | @deque[T] T | ({0}.popleft() if {0} else {1})
T | @list[T] T | (heapq.heappop({0}) if {0} else {1})
T | list[T] T | next(iter({0}), {1})
T | dict[K,T] K T | {0}.get({1}, {2})
T | @dict[K,T] K T | {0}.pop({1}, {2})
list[T] | T | [{0}]
list[T] | T T T | [{0}, {1}, {2}]
list[T] | T int | ([{0}] * ({1} % 5))
list[T] | list[T] list[T] | ({0} + {1})[:20]
list[T] | list[T] T | [*{0}[:20], {1}]
list[T] | list[T] int int | {0}[{1}:{2}]
list[T] | list[T] int | {0}[::{1} or 1]
list[T] | list[T] | {0}.copy()
list[T] | list[T] | list(reversed({0}))
list[T] | list[T] bool | sorted({0}, reverse={1})
list[T] | bool list[T] list[T] | ({1} if {0} else {2})
list[T] | dict[K,T] | list({0}.values())
list[T] | deque[T] | list({0})
list[K] | dict[K,T] | list({0})
list[K] | set[K] | sorted({0})
list[int] | int | list(range({0} % 9))
list[str] | str | {0}.split()
list[str] | str str | {0}.split({1} or 'a')
list[str] | str | list({0})
list[tuple[int,str]] | str | list(enumerate({0}))
list[tuple[int,int]] | list[int] list[int] | list(zip({0}, {1}))
dict[K,T] | K T K T | {{{0}: {1}, {2}: {3}}}
dict[K,T] | list[K] list[T] | dict(zip({0}, {1}))
dict[K,T] | list[K] T | dict.fromkeys({0}, {1})
dict[K,T] | dict[K,T] | {0}.copy()
dict[K,T] | dict[K,T] dict[K,T] | dict(list(({0} | {1}).items())[:20])
set[K] | K K | {{{0}, {1}}}
set[K] | list[K] | set({0})
set[K] | dict[K,T] | set({0})
set[K] | set[K] set[K] | ({0} & {1})
set[K] | set[K] set[K] | ({0} - {1})
set[K] | set[K] set[K] | set(sorted({0} ^ {1})[:20])
deque[T] | list[T] | deque({0})
deque[T] | list[T] int | deque({0}, {1} % 5)
"""

# Operands after `>` can use `{v}`, a variable that holds each item of type U in turn.
COMPREHENSIONS = """
list[T] | list[U] > T | [{1} for {v} in {0}[:6]]
list[T] | list[U] > T bool | [{1} for {v} in {0}[:6] if {2}]
list[T] | list[U] > T | list(map(lambda {v}: {1}, {0}[:6]))
list[U] | list[U] > bool | list(filter(lambda {v}: {1}, {0}[:6]))
list[U] | list[U] > K | sorted({0}[:6], key=lambda {v}: {1})
set[K] | list[U] > K | {{{1} for {v} in {0}[:6]}}
dict[K,T] | list[U] > K T | {{{1}: {2} for {v} in {0}[:6]}}
int | list[U] > int | (sum({1} for {v} in {0}[:6]) % 97)
bool | list[U] > bool | any({1} for {v} in {0}[:6])
U | list[U] U > K | min({0}[:6], key=lambda {v}: {2}, default={1})
"""

STATEMENTS = """
| @list[T] T | if len({0}) < 30: {0}.append({1})
| @list[T] T | if len({0}) < 30: heapq.heappush({0}, {1})
| @list[T] int T | if len({0}) < 30: {0}.insert({1}, {2})
| @list[T] list[T] | if len({0}) < 30: {0}.extend({1})
| @list[T] int int list[T] | if len({0}) < 30: {0}[{1}:{2}] = {3}
| @list[T] int T | if len({0}) > 1: {0}[{1} % 3 - 1] = {2}
| @list[T] int int | del {0}[{1}::{2} or 2]
| @list[T] | if len({0}) > 1: {0}[0], {0}[-1] = {0}[-1], {0}[0]
| @list[T] | {0}.sort()
| @list[T] | {0}.reverse()
| @list[T] | heapq.heapify({0})
| @list[list[int]] int | if {0} and len({0}[0]) < 30: {0}[0].append({1})
| @dict[K,T] K T | if len({0}) < 30: {0}[{1}] = {2}
| @dict[K,T] K T | if len({0}) < 30: {0}.setdefault({1}, {2})
| @dict[K,T] dict[K,T] | if len({0}) < 30: {0}.update({1})
| @dict[K,T] | if {0}: {0}.popitem()
| @dict[K,int] @K | if len({0}) < 30: {0}[{1}] = ({0}.get({1}, 0) + 1) % 97
| @dict[K,list[int]] K int | if len({0}) < 30: {0}.setdefault({1}, [])[:-5] = [{2}]
| @set[K] K | if len({0}) < 30: {0}.add({1})
| @set[K] K | {0}.discard({1})
| @set[K] list[K] | if len({0}) < 30: {0}.update({1})
| @deque[T] T | if len({0}) < 30: {0}.append({1})
| @deque[T] T | if len({0}) < 30: {0}.appendleft({1})
| @deque[T] int | {0}.rotate({1})
"""

# These often raise, so most go inside a `try`.
RISKS = """
| @list[T] int | {0}.pop({1})
| @list[T] T | {0}.remove({1})
| @list[T] int T | {0}[{1}] = {2}
| @list[T] int | del {0}[{1}]
| @list[T] | {0}.clear(); {0}.pop()
| @dict[K,T] K | del {0}[{1}]
| @dict[K,T] K K | {0}[{1}] = {0}[{2}]
| @set[K] K | {0}.remove({1})
| @deque[T] | {0}.pop()
| str | int({0})
| str str | {0}.index({1})
| str int | {0}[{1}]
| int int | {0} // {1}
| bool str | if {0}: raise ValueError({1})
| bool K | if {0}: raise KeyError({1})
| bool | assert {0}
"""
