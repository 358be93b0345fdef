"""The hits of three policies for evicting pages."""

from collections import Counter, OrderedDict, deque

from jibe import njit


class LeastRecent:
    def __init__(self, room):
        self.room, self.pages = room, OrderedDict()

    def visit(self, page):
        is_hit = page in self.pages
        self.pages[page] = True
        self.pages.move_to_end(page)
        if len(self.pages) > self.room:
            self.pages.popitem(last=False)
        return is_hit


class FirstIn:
    def __init__(self, room):
        self.pages = deque(maxlen=room)

    def visit(self, page):
        if page in self.pages:
            return True
        self.pages.append(page)
        return False


class LeastUsed:
    def __init__(self, room):
        self.room, self.pages, self.uses = room, set(), Counter()

    def visit(self, page):
        self.uses[page] += 1
        is_hit = page in self.pages
        if not is_hit and len(self.pages) == self.room:
            self.pages.remove(min(self.pages, key=lambda each: (self.uses[each], each)))
        self.pages.add(page)
        return is_hit


@njit
def hits(trace, room):
    caches = LeastRecent(room), FirstIn(room), LeastUsed(room)
    return [sum(cache.visit(page) for page in trace) for cache in caches]


def main(rng):
    return hits(rng.zipf(1.4, 400) % 40, 8)
