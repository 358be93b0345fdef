"""Loops over containers read their headers once, and count no reference that they need not."""


#: explain doubled(int) on x86-64-v3
#+ containers.py:[0-9]+: loop: vectorised
def doubled(n):
    items = [1.5] * n
    for i in range(len(items)):
        items[i] *= 2
    return items[0]


#: passes:prune rows_stay(int) on x86-64-v3
#1 jibe_rt_retain
def rows_stay(n):
    rows = [[0] * n for _ in range(n)]
    for i in range(n):
        rows[i][i] = i
    return rows[0][0]


#: passes:prune rows_are_replaced(int) on x86-64-v3
#3 jibe_rt_retain
def rows_are_replaced(n):
    rows = [[0] * n for _ in range(n)]
    first = rows[0]
    rows[0] = [1] * n
    return first[0]
