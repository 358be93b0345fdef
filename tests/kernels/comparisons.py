"""Comparisons, truth, and operators that stop early."""


def order(a, b):
    return a < b, a <= b, a == b, a != b, a >= b, a > b


#: order(1, 2) == (True, True, False, True, False, False)
#: order(0.0, -0.0) == (False, True, True, False, True, False)
#: order(nan, nan) == (False, False, False, True, False, False)
#: order(True, 1) == (False, True, True, False, True, False)
#: order(9007199254740993, 9007199254740992.0) == (False, False, False, True, True, True)
#: order(9223372036854775807, 9223372036854775808.0) == (True, True, False, True, False, False)
#: order(1, nan) == (False, False, False, True, False, False)


def less_or_same(a, b):
    return a < b, a == b


#: less_or_same(i64(-1), u64(18446744073709551615)) == (b8(True), b8(False))
#: less_or_same(u64(9007199254740993), i64(9007199254740992)) == (b8(False), b8(False))
#: less_or_same(u8(1), -1) == (b8(False), b8(False))
#: less_or_same(i8(1), 1000) == (b8(True), b8(False))
#: less_or_same(f32(0.1), 0.1) == (b8(False), b8(True))
#: less_or_same(f32(0.1), f64(0.1)) == (b8(False), b8(False))
#: less_or_same(b8(False), b8(True)) == (b8(True), b8(False))
#! less_or_same(1j, 2j) == raises(TypingError)


def equal(a, b):
    return a == b


#: equal(1 + 0j, 1) == True
#: equal(None, None) == True
#: equal(0, None) == False
#: equal("a", "a") == True
#: equal("a", "b") == False
#: equal((1, 2), (1, 2.0)) == True
#: equal((1, 2), (1, 2, 3)) == False
#: equal(f32, f32) == True


def tuple_order(a, b):
    return a < b, a >= b


#: tuple_order((1, 5), (2, 0)) == (True, False)
#: tuple_order((1, 5), (1, 5)) == (False, True)
#: tuple_order((1,), (1, 0)) == (True, False)


def between(low, x, high):
    return low <= x < high


#: between(0, 0, 1) == True
#: between(0, 1, 1) == False
#: between(0, f32(-1), 1) == b8(False)


def bump(counter):
    counter[0] += 1
    return int(counter[0])


def middle_runs_once(counter, low):
    return low < bump(counter) < bump(counter), counter[0]


#: middle_runs_once(i64([0]), 0) == (True, i64(2))
#: middle_runs_once(i64([0]), 5) == (False, i64(1))


def guarded(a, i):
    return i < len(a) and bool(a[i] > 0)


#: guarded(f64([1]), 0) == True
#: guarded(f64([1]), 7) == False


def either(a, b):
    return a or b, a and b


#: either(0, 5) == (5, 0)
#: either(3, 5) == (3, 5)
#: either(-0.0, nan) == (nan, -0.0)
#: either(True, False) == (True, False)
#! either(2, 0.5) == (2.0, 0.5)


def default(x):
    return x or 7


#: default(None) == 7
#: default(0) == 7


def safe_ratio(a, b):
    return a / b if b else 0.0


#: safe_ratio(1, 0) == 0.0
#: safe_ratio(1, 4) == 0.25


def truth(x):
    return bool(x)


#: truth(nan) == True
#: truth(0j) == False
#: truth(1j) == True
#: truth(None) == False
#: truth(()) == False
#: truth((0,)) == True
#: truth("") == False
#: truth(f64([2])) == True
#: truth(f64([1, 2])) == raises(ValueError)


def is_none(x):
    return x is None, x is not None


#: is_none(None) == (True, False)
#: is_none(0) == (False, True)
#: is_none(f64([1])) == (False, True)


def member(x):
    return x in (1, 2, 3), x not in [2.0, 4.0]


#: member(2) == (True, False)
#: member(5) == (False, True)


def by_name(mode, x):
    if mode == "double":
        return 2 * x
    if mode in ("half", "halve"):
        return x / 2
    return x


#: by_name("double", 3) == 6
#: by_name("halve", 3) == 1.5
#: by_name("other", 3) == 3


def has_row(matrix, row):
    return row in matrix, (9, 4) not in matrix, [7, 7] in matrix


#: has_row(i64([[1, 2], [3, 4]]), i64([3, 4])) == (True, False, False)
#: has_row(i64([[1, 2], [3, 5]]), i64([2, 1])) == (False, True, False)
#: has_row(i64([[1, 2], [3, 5]]), i64([2, 1, 0])) == raises(ValueError, "broadcast")
