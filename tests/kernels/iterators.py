"""Iterators that are advanced by hand, or used more than once, and `itertools`."""

import functools
import itertools


def fibonacci():
    a, b = 0, 1
    while True:
        yield a
        a, b = b, a + b


def first_above(a, least):
    return next((x for x in a if x > least), -1), next(x for x in fibonacci() if x > least)


#: first_above(i64([1, 7, 9]), 5) == (i64(7), 8)


def advances_in_a_loop(n):
    numbers = fibonacci()
    total = 0
    for _ in range(n):
        total += next(numbers)
    return total, next(numbers)


#: advances_in_a_loop(6) == (12, 8)


def stages(n):
    yield -1
    for i in range(n):
        if i % 2:
            yield i
        else:
            for j in (10, 20):
                yield i + j
    else:
        yield -2
    if n > 2:
        yield from fibonacci()


def partly_then_again(n, stop):
    items = stages(n)
    taken = []
    for x in items:
        if x == stop:
            break
    for x in items:
        taken.append(x)
        if len(taken) == 7:
            break
    return str(taken), next(items, 99)


#: partly_then_again(2, 10) == ("[20, 1, -2]", 99)
#: partly_then_again(3, 1) == ("[12, 22, -2, 0, 1, 1, 2]", 3)
#: partly_then_again(2, 5) == ("[]", 99)


def runs_out(a):
    items = iter(a)
    try:
        return next(items) + next(items)
    except StopIteration:
        return next(items)


#: runs_out(i64([1, 2])) == i64(3)
#: runs_out(i64([1])) == raises(StopIteration)


def in_pairs(n):
    items = iter([i * i for i in range(n)])
    return str([a + b for a, b in zip(items, items)])


#: in_pairs(5) == "[1, 13]"


def zips_generators(n):
    squares = (i * i for i in range(n))
    return str(list(zip(fibonacci(), squares, "abc")))


#: zips_generators(2) == "[(0, 0, 'a'), (1, 1, 'b')]"


def skips_a_header(a):
    rows = enumerate(a)
    _, first = next(rows)
    return sum(i * (x - first) for i, x in rows)


#: skips_a_header(i64([1, 2, 4])) == i64(7)


def merges(a, b):
    left, right = iter(a), iter(b)
    x, y = next(left, None), next(right, None)
    while x is not None or y is not None:
        if y is None or (x is not None and x <= y):
            yield x
            x = next(left, None)
        else:
            yield y
            y = next(right, None)


def merged_twice(n):
    evens = merges(range(0, n, 4), range(2, n, 4))
    return str(list(merges(range(1, n, 2), evens)))


#: merged_twice(7) == "[0, 1, 2, 3, 4, 5, 6]"


def ends_after_an_error(a):
    def items():
        yield a[5]
        yield a[0]

    source = items()
    try:
        next(source)
    except IndexError:
        pass
    return next(source, None) is None


#: ends_after_an_error(i64([1])) == True


def shown(items):
    return " ".join(map(str, items))


def maps(words, k):
    a, b, *rest = map(int, filter(None, words.split(",")))
    return a + b, shown(rest), shown(map(lambda x, y: x * y + k, rest, range(9)))


#: maps("1,2,,3,4", 1) == (3, "3 4", "1 5")


def slices(n):
    numbers = itertools.count(n, 2)
    head = shown(itertools.islice(numbers, 2))
    return head, shown(itertools.islice(numbers, 1, 6, 2)), next(numbers)


#: slices(1) == ("1 3", "7 11 15", 17)


def streams(n):
    joined = list(itertools.chain(range(n), [7], itertools.repeat(1, 2)))
    return (
        shown(itertools.accumulate(joined)),
        shown(b - a for a, b in itertools.pairwise(joined)),
        functools.reduce(lambda a, b: a * 2 + b, joined),
        shown(itertools.chain.from_iterable(range(i) for i in joined if i < 7)),
        shown(itertools.takewhile(lambda x: x < 7, itertools.cycle(joined))),
        shown(itertools.dropwhile(lambda x: x < 7, joined)),
        shown(a - b for a, b in itertools.zip_longest(range(n), [5], fillvalue=-1)),
    )


#: streams(2) == ("0 1 8 9 10", "1 6 -6 0", 39, "0 0 0", "0 1", "7 1 1", "-5 2")


def as_numbers(tuples):
    return shown(functools.reduce(lambda a, b: a * 10 + b, each) for each in tuples)


def arrangements(n):
    digits = range(1, n + 1)
    return (
        as_numbers(itertools.product(digits, [7])),
        as_numbers(itertools.combinations(digits, 2)),
        as_numbers(itertools.permutations(digits, 2)),
    )


#: arrangements(3) == ("17 27 37", "12 13 23", "12 13 21 23 31 32")
#: arrangements(1) == ("17", "", "")


def with_repeats(n):
    pairs = itertools.product(range(n), repeat=2)
    next(pairs)
    return as_numbers(pairs), as_numbers(itertools.combinations_with_replacement(range(n), 2))


#: with_repeats(2) == ("1 10 11", "0 1 11")
