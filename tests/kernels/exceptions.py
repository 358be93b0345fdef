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
