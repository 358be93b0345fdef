"""Lists: their methods, and how the type of their items is inferred."""

import numpy as np


def squares(n):
    out = []
    for i in range(n):
        out.append(i * i)
    return tuple_of_three(out[-3:]), len(out), sum(out)


def tuple_of_three(items):
    a, b, c = items
    return a, b, c


#: squares(100) == ((9409, 9604, 9801), 100, 328350)
#: squares(2) == raises(ValueError, "unpack")


def widens(n):
    out = [0] * n
    for i in range(n):
        out[i] = i / 2
    return np.array(out)


#: widens(3) == f64([0.0, 0.5, 1.0])


def read_before_written(n):
    stack, total = [], 0
    for i in range(n):
        if i % 3 == 2:
            total += stack.pop()
        else:
            stack.append(i)
    return total, np.array(stack)


#: read_before_written(7) == (5, i64([0, 3, 6]))


def never_written(i):
    out = []
    if i > 5:
        out.clear()
    return np.array(out), out[i] if i else 0


#: never_written(0) == (f64([]), 0)
#: never_written(1) == raises(IndexError)


def is_shared(n):
    a = [1, 2]
    b = a
    b.append(n)
    rows = [a] * 2
    rows[0].append(4)
    return np.array(rows[1]), a is b, a is a[:], rows[0] is rows[1]


#: is_shared(3) == (i64([1, 2, 3, 4]), True, False, True)


def grid(n, m):
    rows = [[0] * m for _ in range(n)]
    for i in range(n):
        for j in range(m):
            rows[i][j] += i * m + j
    return np.array(rows)


#: grid(2, 3) == i64([[0, 1, 2], [3, 4, 5]])


def levels(n):
    neighbours = [[] for _ in range(n)]
    for child in range(1, n):
        neighbours[(child - 1) // 2].append(child)
    frontier, sizes = [0], []
    while frontier:
        sizes.append(len(frontier))
        following = []
        for node in frontier:
            following += neighbours[node]
        frontier = following
    return np.array(sizes)


#: levels(10) == i64([1, 2, 4, 3])


def edits(n):
    a = list(range(n))
    a.insert(-1, 50)
    a.insert(100, 60)
    a.insert(-100, 70)
    a.remove(2)
    del a[1]
    popped = a.pop(1), a.pop()
    a.extend(a)
    a.reverse()
    return np.array(a), popped, a.index(50), a.count(70), 3 in a, 2 not in a


#: edits(5) == (i64([4, 50, 3, 70, 4, 50, 3, 70]), (1, 60), 1, 2, True, True)
#: edits(2) == raises(ValueError, "not in list")


def sliced(n, start, stop, step):
    return np.array(list(range(n))[start:stop:step])


def replaced(start, stop, step, count):
    a = [[i] for i in range(6)]
    a[start:stop:step] = [[10 + i] for i in range(count)]
    return np.array([each[0] for each in a])


def deleted(start, stop, step):
    a = [[i] for i in range(7)]
    del a[start:stop:step]
    return np.array([each[0] for each in a])


#: sliced(6, 1, 100, 2) == i64([1, 3, 5])
#: sliced(6, -2, -100, -2) == i64([4, 2, 0])
#! sliced(6, 100, 2, 1) == i64([])
#: replaced(1, 3, 1, 4) == i64([0, 10, 11, 12, 13, 3, 4, 5])
#: replaced(1, 5, 1, 1) == i64([0, 10, 5])
#: replaced(4, 2, 1, 1) == i64([0, 1, 2, 3, 10, 4, 5])
#: replaced(50, 60, 1, 1) == i64([0, 1, 2, 3, 4, 5, 10])
#: replaced(5, 0, -2, 3) == i64([0, 12, 2, 11, 4, 10])
#: replaced(0, 6, 2, 2) == raises(ValueError, "extended slice")
#: deleted(1, 3, 1) == i64([0, 3, 4, 5, 6])
#: deleted(5, 0, -2) == i64([0, 2, 4, 6])
#: deleted(0, 4, 3) == i64([1, 2, 4, 5, 6])


def compared(n):
    a = list(range(n))
    return a == [0, 1], a != a[:], a < [0, 2], [0, 1, 2] >= a, a + [9] > a, [5] + a == [5, *a]


#: compared(2) == (True, False, True, True, True, True)
#: compared(4) == (False, False, True, False, True, True)


def of_arrays(a):
    parts = [a]
    for i in range(1, 3):
        parts.append(a[i:] * 2)
    parts[0][0] = 7
    parts[1] = parts[2]
    return a[0], parts[1], parts.pop()


#: of_arrays(f64([1, 2, 3])) == (f64(7), f64([6]), f64([6]))


def with_gaps(n):
    slots = [None] * n
    slots[1] = (2, 0.5)
    return slots[0] is None, slots[1][1], slots.count(None)


#: with_gaps(3) == (True, 0.5, 2)


def either_way(out, flag):
    if flag:
        out.append(1)
    else:
        out.append(2)


def appends_in_both_arms(flag):
    out = []
    either_way(out, flag)
    return out[0]


#: appends_in_both_arms(False) == 2


def outlives_its_list(n):
    row = [[i] * n for i in range(n)][-1]
    others = [[0] * n for _ in range(n)]
    others[0] = row
    return sum(row), len(others)


#: outlives_its_list(3) == (6, 3)


def grows_while_looping(n):
    queue = [n]
    for number in queue:
        if number > 1:
            queue.append(number // 2)
    return np.array(queue)


#: grows_while_looping(9) == i64([9, 4, 2, 1])


def visit(node, n, order):
    if node < n:
        visit(2 * node + 1, n, order)
        visit(2 * node + 2, n, order)
        order.append(node / 2)


def post_order(n):
    order = []
    visit(0, n, order)
    return np.array(order)


#: post_order(4) == f64([1.5, 0.5, 1.0, 0.0])


def quick(items):
    if not items:
        return []
    pivot, *rest = items
    return quick([x for x in rest if x < pivot]) + [pivot] + quick([x for x in rest if x >= pivot])


def digits(n):
    if n == 0:
        return []
    found = digits(n // 10)
    found.append(n % 10)
    return found


def recursive(a, n):
    halves = digits(n)
    halves.append(0.5)
    return np.array(quick(list(a))), np.array(halves)


#: recursive(i32([3, 1, 2, 1]), 907) == (i32([1, 1, 2, 3]), f64([9, 0, 7, 0.5]))


def snapshots(n):
    kept, current = [], []
    for i in range(n):
        if i % 2:
            kept.append(np.array(current))
        current.append(i)
    return kept[-1]


#: snapshots(4) == i64([0, 1, 2])


def each_keeps_its_type(a, b):
    firsts = ()
    for source in (a, b):
        copied = []
        copied.append(source[0])
        firsts += (copied[0],)
    return firsts


#: each_keeps_its_type(i32([1]), f32([2])) == (i32(1), f32(2))


class Boxed:
    def __init__(self, items):
        self.items = items

    def mapped(self, function):
        return Boxed([function(item) for item in self.items])


def each_call_has_its_own_types(n):
    return Boxed([n]).mapped(lambda x: x / 2).mapped(int).items[0]


#: each_call_has_its_own_types(5) == 2

RAGGED = [[1, 2], [3], []]


def reads_global(i):
    return sum(RAGGED[i]), RAGGED[0].index(2), (4, 5, 4).count(4)


#: reads_global(0) == (3, 1, 2)
#: reads_global(2) == (0, 1, 2)


def changes_global():
    RAGGED[0].append(1)


def mixed(n):
    out = [n]
    out.append((n, n))


def holds_itself():
    out = []
    out.append([out])


def too_long(n):
    return len([0, 1] * n)


#! changes_global() == raises(TypingError, "global list")
#! mixed(1) == raises(TypingError, "cannot hold")
#! holds_itself() == raises(TypingError, "hold itself")
#: too_long(4611686018427387904) == raises(MemoryError)


class Clearing:
    """An index that empties what it indexes."""

    def __init__(self, items):
        self.items = items

    def __index__(self):
        self.items.clear()
        return 5


def cleared_by_index(is_slice):
    items = [[i] for i in range(9)]
    return len(items[Clearing(items) :]) if is_slice else len(items[Clearing(items)])


#: cleared_by_index(True) == 0
#: cleared_by_index(False) == raises(IndexError)
