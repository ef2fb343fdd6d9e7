from collections import Counter


def solve(edges):
    kept = edges
    for _ in range(2):
        degree = Counter(node for edge in kept for node in edge)
        kept = [edge for edge in kept if degree[edge[0]] > 1 and degree[edge[1]] > 1]
    return [edge for edge in edges if edge not in kept]
