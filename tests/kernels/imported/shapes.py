SIDES = 4
WIDTH = 1


def area(length, width=None):
    if length < 0:
        raise ValueError("a length cannot be negative")
    return length * (WIDTH if width is None else width)
