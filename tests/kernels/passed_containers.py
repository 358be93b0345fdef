NAMES = {"a": [1, 2], "b": []}
VOWELS = {"a", "e"}


def totals(rows):
    return [sum(row) for row in rows]


#: totals([[1, 2], [], [3]]) == [3, 0, 3]
#: totals([f64([1, 2]), f64([4])]) == [f64(3), f64(4)]
#: totals([]) == []


def push(items, item):
    items.append(item)


#: words = []
#: push(words, "é") == None
#: push(words, "b") == None
#: words == ["é", "b"]


def inverted(table):
    return {value: key for key, value in table.items()}, set(table)


#: inverted({"a": (1, b"x"), "b": (2, b"")}) == ({(1, b"x"): "a", (2, b""): "b"}, {"a", "b"})


def look_up(name):
    return NAMES[name], name in VOWELS


#: look_up("a") == ([1, 2], True)
#: look_up("c") == raises(KeyError)


def spoil(name):
    NAMES[name].append(1)


#! spoil("a") == raises(TypingError, "cannot change a global")
