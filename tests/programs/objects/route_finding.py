"""A* over a grid with walls, with the path recovered from a dict of predecessors."""

import heapq

from jibe import njit


def neighbours(walls, cell):
    row, column = cell
    for r, c in ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)):
        if 0 <= r < walls.shape[0] and 0 <= c < walls.shape[1] and not walls[r, c]:
            yield r, c


@njit
def find_route(walls, start, goal):
    def estimate(cell):
        return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])

    frontier = [(estimate(start), start)]
    came_from, cost = {start: None}, {start: 0}
    while frontier:
        _, current = heapq.heappop(frontier)
        if current == goal:
            route = []
            while current is not None:
                route.append(current)
                current = came_from[current]
            return route[::-1]
        for cell in neighbours(walls, current):
            if cell not in cost or cost[current] + 1 < cost[cell]:
                cost[cell] = cost[current] + 1
                came_from[cell] = current
                heapq.heappush(frontier, (cost[cell] + estimate(cell), cell))
    return []


def main(rng):
    walls = rng.random((14, 17)) < 0.2
    walls[:2, :2] = walls[-2:, -2:] = False
    return find_route(walls, (0, 0), (13, 16)), find_route(walls | True, (0, 0), (5, 5))
