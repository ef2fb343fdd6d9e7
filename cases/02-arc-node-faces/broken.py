def solve(graph):
    nodes, arcs = graph
    ends = {}
    for name, start, end in arcs:
        ends[name] = start, end
    neighbours = {node: [] for node in nodes}
    for start, end in ends.values():
        neighbours.setdefault(start, []).append(end)
        neighbours.setdefault(end, []).append(start)
    V = len(neighbours)
    E = len(ends)
    C = count_islands(neighbours)
    return [V, E, C, E - V + 1]


def count_islands(neighbours):
    reached = set()
    islands = 0
    for first in neighbours:
        if first not in reached:
            islands += 1
            frontier = {first}
            while frontier:
                reached |= frontier
                frontier = {other for node in frontier for other in neighbours[node]} - reached
    return islands
