"""Tries the paths through a graph of choices, cheapest first, until one's bytes have the wanted hash."""

import hashlib
import heapq
import itertools
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

Node = TypeVar("Node", bound=Hashable)
# What a choice costs beyond the cheapest one, the bytes that it adds, and where it leads (None: the end).
Choice = tuple[float, bytes, Node | None]

# What Python's own work comes to, in bytes that could have been hashed in the time.
_TRY_WORK = 8_000
_NODE_WORK = 60_000
_DETOURS_KEPT = 150


class _Route(NamedTuple, Generic[Node]):
    """The cheapest way from a node to the end."""

    text: bytes
    # Cheapest first: the cost, how much of `text` is left where it turns off, and the step taken there.
    detours: list[tuple[float, int, bytes, Node | None]]


class _Routes(Generic[Node]):
    def __init__(self, steps: Callable[[Node], list[Choice[Node]]], work: int) -> None:
        self.work_left = work
        self._steps = steps
        self._known: dict[Node | None, _Route[Node]] = {None: _Route(b"", [])}

    def __getitem__(self, start: Node | None) -> _Route[Node]:
        trail, node = [], start
        while node is not None and node not in self._known:
            steps = sorted(self._steps(node), key=lambda step: step[0])
            trail.append((node, steps))
            node = steps[0][2]
        route = self._known[node]
        for node, ((_, first, _), *others) in reversed(trail):
            text = first + route.text
            detours = [*route.detours, *((cost, len(text), added, to) for cost, added, to in others)]
            detours.sort(key=lambda detour: detour[0])
            route = _Route(text, detours[:_DETOURS_KEPT])
            # Memory is charged as work too. Once that is spent, the search is about to end.
            self.work_left -= _NODE_WORK + 8 * len(text)
            if self.work_left > 0:
                self._known[node] = route
        return route


def search(
    starts: Iterable[tuple[float, Node]],
    steps: Callable[[Node], list[Choice[Node]]],
    digest: bytes,
    work: int,
) -> bytes | None:
    """Each try is an earlier one with one more detour, so it costs one hash and no walk through the graph."""
    routes = _Routes(steps, work)
    order = itertools.count()
    # The cost with the detour, a tie-breaker, the bytes before the route, the route, and which detour.
    queue: list[tuple[float, int, tuple[bytes | memoryview, ...], _Route[Node], int]] = [
        (cost, next(order), (), _Route(b"", [(cost, 0, b"", node)]), 0) for cost, node in starts
    ]
    heapq.heapify(queue)
    while queue and routes.work_left > 0:
        cost, _, before, route, index = heapq.heappop(queue)
        detour_cost, left, added, node = route.detours[index]
        if index + 1 < len(route.detours):
            instead = cost - detour_cost + route.detours[index + 1][0]
            heapq.heappush(queue, (instead, next(order), before, route, index + 1))
        before = (*before, memoryview(route.text)[: len(route.text) - left], added)
        route = routes[node]
        text = b"".join((*before, route.text))
        if hashlib.sha256(text).digest() == digest:
            return text
        routes.work_left -= _TRY_WORK + len(text)
        if route.detours:
            heapq.heappush(queue, (cost + route.detours[0][0], next(order), before, route, 0))
    return None
