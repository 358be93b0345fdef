"""`finally`, `except ... as`, classes of the user, and errors from calls that are not inlined."""

import numpy as np


def every_way_out(a, log):
    total = 0
    for i in range(9):
        try:
            if a[i] == 0:
                continue
            if a[i] == 1:
                break
            if a[i] == 2:
                return -total
            total += a[i]
        finally:
            log[0] += 1
            total += 100
    return total


#: log = i64([0])
#: every_way_out(i64([0, 5, 1]), log) == i64(305)
#: every_way_out(i64([5, 2]), log) == i64(-105)
#: every_way_out(i64([5]), log) == raises(IndexError, "index 1", "a[i] == 0")
#: log == i64([7])


def nests(x, y):
    steps = 0
    try:
        try:
            try:
                steps = 10 // x
            except ZeroDivisionError:
                steps = 20 // y
            else:
                return steps
            finally:
                steps += 1
        finally:
            if x == 5:
                return -steps  # noqa: B012
    except ArithmeticError:
        steps += 1000
    return steps


#: nests(2, 0) == 5
#: nests(5, 0) == -3
#: nests(0, 2) == 11
#: nests(0, 0) == 1001


def yields_inside():
    try:
        yield 1
    finally:
        pass


def takes_from_it():
    return sum(yields_inside())


#! takes_from_it() == raises(TypingError, "cannot hold a `yield`")


class SolverError(RuntimeError):
    pass


class Diverged(SolverError):
    pass


class Stalled(SolverError):
    pass


def fails_at(depth, how):
    if depth > 0:
        return fails_at(depth - 1, how) + 1
    if how == 0:
        raise Diverged(f"at {how}")
    if how == 1:
        raise Stalled
    if how == 2:
        raise RuntimeError("plain")
    return 6 // (how - 3)


def sorts_errors(depth, how):
    try:
        return fails_at(depth, how)
    except Diverged:
        return -1
    except SolverError:
        return -2
    except RuntimeError as error:
        return -4 if isinstance(error, (SolverError, KeyError)) else -3


#: sorts_errors(0, 0) == -1
#: sorts_errors(0, 1) == -2
#: sorts_errors(0, 2) == -3
#: sorts_errors(3, 0) == -1
#: sorts_errors(3, 1) == -2
#: sorts_errors(3, 2) == -3
#: sorts_errors(3, 3) == raises(ZeroDivisionError, "", "6 // (how - 3)")
#: sorts_errors(3, 4) == 9


def passes_on(depth, how, log):
    try:
        try:
            fails_at(depth, how)
        except Stalled as error:
            raise ValueError("wrapped") from error
        except Exception as error:
            log[0] += 1
            raise error
        finally:
            log[0] += 10
    except ZeroDivisionError:
        return -1
    return 0


#: log = i64([0])
#: passes_on(2, 0, log) == raises("Diverged", "at 0", "raise Diverged")
#: passes_on(2, 1, log) == raises(ValueError, "wrapped")
#: passes_on(2, 3, log) == -1
#: passes_on(0, 3, log) == -1
#: passes_on(2, 4, log) == 0
#: log == i64([53])


def doubles(n):
    return 2 * doubles(n - 1) if n else 1


def limit_is_not_caught(n):
    try:
        return doubles(n)
    except Exception:
        return -1


#! limit_is_not_caught(70) == raises(OverflowError)


def reads_arguments(n):
    try:
        raise Stalled(n, 2.5)
    except SolverError as error:
        return error.args


#: reads_arguments(3) == (3, 2.5)


def shows_the_key(n):
    if n:
        raise KeyError("a")
    raise KeyError(n)


#: shows_the_key(1) == raises(KeyError, "'a'")
#: shows_the_key(0) == raises(KeyError, "0")


def stops_early(n):
    yield 1
    raise StopIteration


def takes_too_many():
    try:
        return sum(stops_early(1))
    except StopIteration:
        return -1


#: takes_too_many() == raises(RuntimeError, "generator raised StopIteration")


def inverts(a):
    try:
        return np.linalg.inv(a)[0, 0]
    except np.linalg.LinAlgError:
        return a[0, 0] - 1


#: inverts(f64([[2, 0], [0, 4]])) == f64(0.5)
#: inverts(f64([[0, 0], [0, 0]])) == f64(-1)


def describes(a, name):
    try:
        raise ValueError(f"{name!r} has shape {a.shape}, and {a[0]:.2f} é")
    except ValueError as error:
        assert len(a) > 1, "%s: %s" % (name, error)
        return str(error), error.args[0][:3], f"<{error}>"[-3:]


#: describes(f64([1, 2]), "a") == ("'a' has shape (2,), and 1.00 é", "'a'", " é>")
#: describes(f64([1]), "a") == raises(AssertionError, "a: 'a' has shape (1,)", "assert len")


def keeps_the_message(name, log):
    try:
        raise KeyError(name * 2)
    finally:
        log[0] = 1


#: keeps_the_message("ab", i64([0])) == raises(KeyError, "'abab'", "raise KeyError")


class TooFar(ValueError):
    UNIT = "m"

    def __init__(self, distance):
        super().__init__(f"{distance} is too far")
        self.distance = distance

    def excess(self):
        return self.distance - 10


class FarTooFar(TooFar):
    def __init__(self, distance, *, by):
        TooFar.__init__(self, distance * by)
        self.by = by


class Silent(KeyError):
    def __init__(self, key, hint=None):
        self.hint = hint


class Worded(Exception):
    def __init__(self, low, high):
        Exception.__init__(self)
        self.span = high - low

    def __str__(self):
        return f"{type(self).__name__} over {self.span}"


def travels(x):
    if x > 100:
        raise FarTooFar(x, by=2)
    if x > 10:
        raise TooFar(x)
    return x


#: travels(3) == 3
#: travels(11) == raises("TooFar", "11 is too far", "raise TooFar")
#: travels(101) == raises("FarTooFar", "202 is too far", "raise FarTooFar")


def reads_attributes(x):
    try:
        travels(x)
    except FarTooFar as e:
        return e.distance, e.by, repr(e)
    except TooFar as e:
        return e.distance, e.excess(), e.args[0] + e.UNIT + TooFar.UNIT
    return 0, 0, ""


#: reads_attributes(12) == (12, 2, "12 is too farmm")
#: reads_attributes(101) == (202, 2, "FarTooFar('202 is too far')")


def skips_super(key):
    try:
        try:
            raise Silent(key, hint="h")
        finally:
            key += "!"
    except LookupError as e:
        return str(e), e.args, e.hint, key


def words_itself(n):
    try:
        raise Worded(1, n)
    except Worded as e:
        return str(e), e.args, repr(e)


#: skips_super("k") == ("'k'", ("k",), "h", "k!")
#: words_itself(4) == ("Worded over 3", (), "Worded()")


def mixes_classes(x):
    try:
        return travels(x)
    except TooFar as e:
        return e.distance


def descends(n):
    if n == 0:
        raise TooFar(n)
    return descends(n - 1) + 1


def reads_from_a_call(n):
    try:
        return descends(n)
    except TooFar as e:
        return e.distance


def holds_an_array(a):
    raise Silent("k", hint=a)


class Unsure(Exception):
    def __init__(self, n):
        if n:
            self.n = n


def is_unsure(n):
    raise Unsure(n)


#! mixes_classes(11) == raises(TypingError, "give each class its own `except`", "e.distance")
#! reads_from_a_call(2) == raises(TypingError, "recursive", "e.distance")
#! holds_an_array(f64([1])) == raises(TypingError, "`hint` of Silent", "raise Silent")
#: is_unsure(1) == raises("Unsure", "1")
#! is_unsure(0) == raises(TypingError, "assign `n` on every path", "raise Unsure")
