from imported import shapes


def volume(length, height):
    return shapes.area(length, length) * height
