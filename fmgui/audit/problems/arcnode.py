"""A planar arc-node graph. An instance is [nodes, arcs], with each arc as [id, from, to]."""

from collections.abc import Hashable, Iterator, Sequence
from random import Random

from fmgui.audit.problems import arcnode_rules
from fmgui.audit.problems.problem import (
    AnswerMapping,
    AnswerSample,
    ArgumentLayout,
    Instance,
    Problem,
    Restriction,
    heaviest,
    is_sequence,
    silent_on,
)
from fmgui.inputs import without_each
from fmgui.model.case import Case
from fmgui.model.fixture import Call
from fmgui.model.values import Value

# What a number in a result may stand for: an index in (V, E, C, F), and what is added to it.
_OUTER_FACE = (3, 1)
_MEASURES = ((0, 0), (1, 0), (2, 0), (3, 0), _OUTER_FACE)
# The smallest graph that is not planar has this many edges.
_FEWEST_NON_PLANAR = 9
_EMPTY, _SEVERAL = "the empty graph", "several components"


def _is_names(value: Value) -> bool:
    return is_sequence(value) and all(type(name) in (int, str) for name in value)


def _is_arcs(value: Value) -> bool:
    return is_sequence(value) and all(_is_names(arc) and len(arc) in (2, 3) for arc in value)


def _distinct(arcs: Sequence[Value]) -> dict[Value, frozenset[Value]]:
    return {name: frozenset(ends) for name, *ends in arcs}


def _has_parallels(arcs: Sequence[Value]) -> bool:
    ends = _distinct(arcs).values()
    return len(set(ends)) < len(ends)


def _is_planar(arcs: Sequence[Value]) -> bool:
    import networkx as nx  # slow to import, and most cases are no graphs

    return bool(nx.is_planar(nx.Graph([arc[1:] for arc in arcs])))


def _renamed(instance: Instance) -> Instance:
    """Nodes and arcs numbered from 1, in the order that they are listed."""
    nodes, arcs = instance
    named = dict.fromkeys([*nodes, *(end for arc in arcs for end in arc[1:])])
    node = {name: index for index, name in enumerate(named, 1)}
    arc = {name: index for index, name in enumerate(_distinct(arcs), 1)}
    return [[node[name] for name in nodes], [[arc[name], node[a], node[b]] for name, a, b in arcs]]


def _graph(rng: Random, count: int, first: int, density: float) -> Instance:
    """Part of a strip of triangles, which is planar, with loops, parallel arcs and arcs listed again."""
    nodes = list(range(first, first + count))
    mixed = rng.sample(nodes, count)
    pairs = [(a, b) for index, a in enumerate(mixed) for b in mixed[max(index - 2, 0) : index]]
    pairs = [pair for pair in pairs if rng.random() < density]
    if nodes and rng.random() < 0.25:
        pairs += [(rng.choice(nodes),) * 2] * rng.choice((1, 1, 2))
    if pairs and rng.random() < 0.25:
        pairs.append(rng.choice(pairs))
    arcs = [[name, *pair] for name, pair in enumerate(pairs, first)]
    if arcs and rng.random() < 0.35:
        arcs += rng.choices(arcs, k=rng.randint(1, 3))
    rng.shuffle(arcs)
    return [nodes, [[name, *ends[:: rng.choice((1, -1))]] for name, *ends in arcs]]


class ArcNodeProblem(Problem):
    """Count the nodes, arcs, components and faces of a planar graph."""

    rules = arcnode_rules
    oracle_name = "nodes, arcs, components and faces by networkx"
    normal_form_name = "up to the names of nodes and arcs"
    describing_words = r"^(?=.*\b(faces?|components?)\b)(?=.*\b(arcs?|edges?)\b)"
    look_alike_words = r"\bdirected|strongly|biconnected|dangl|prun|merg|collaps|dissolv|torus|genus|weight"
    number_words = "ids?"
    roles = (_is_names, _is_arcs)
    restrictions = (
        Restriction(r"non-?empty|at least one", lambda instance: bool(instance[0])),
        Restriction(r"simple|no (self.)?loop", lambda instance: all(a != b for _, a, b in instance[1])),
        Restriction(r"simple|no parallel", lambda instance: not _has_parallels(instance[1])),
        Restriction(
            silent_on("once|repeat|twice|duplicate"),
            lambda instance: len(_distinct(instance[1])) == len(instance[1]),
        ),
    )

    def __init__(self, layout: ArgumentLayout, calls: Sequence[Call], case: Case) -> None:
        graphs = [graph for graph in map(layout.take, calls) if _is_names(graph[0]) and _is_arcs(graph[1])]
        arcs = [arc for _, listed in graphs for arc in listed]
        self._with_ids = any(len(arc) == 3 for arc in arcs)
        self._text_ids = any(isinstance(arc[0], str) for arc in arcs)
        self._text_nodes = any(isinstance(node, str) for nodes, _ in graphs for node in nodes)
        # Code may use such nodes as subscripts.
        self._counted_from = next(
            (n for n in (0, 1) if all(list(nodes) == list(range(n, n + len(nodes))) for nodes, _ in graphs)),
            None,
        )
        super().__init__(layout, calls, case)

    def from_arguments(self, values: list[Value]) -> Instance:
        nodes, arcs = values
        return [list(nodes), [[index, *arc][-3:] for index, arc in enumerate(arcs)]]

    def to_arguments(self, instance: Instance) -> list[Value]:
        nodes, arcs = instance
        numbers = nodes if self._counted_from is None else range(self._counted_from, len(nodes) + 1)
        node = {n: f"n{k}" if self._text_nodes else k for n, k in zip(nodes, numbers, strict=False)}
        arcs = [[f"a{name}" if self._text_ids else name, node[a], node[b]] for name, a, b in arcs]
        return [list(node.values()), arcs if self._with_ids else [arc[1:] for arc in arcs]]

    def is_valid(self, instance: Instance) -> bool:
        nodes, arcs = instance
        listed, ends = set(nodes), _distinct(arcs)
        if len(listed) < len(nodes) or any(
            ends[name] != {a, b} or ends[name] - listed for name, a, b in arcs
        ):
            return False
        return len(ends) < _FEWEST_NON_PLANAR or _is_planar(arcs)

    def small(self, rng: Random) -> Instance:
        count = rng.choice((0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7))
        # Code may mistake node 0 for none, but the simplest witnesses read better without it.
        return _graph(rng, count, 1 if count < 5 or rng.random() < 0.5 else 0, rng.random())

    def large(self, rng: Random, magnitude: int) -> Instance:
        count = rng.choice((2, 3, 4, 5, magnitude.bit_length() // 2))
        return _graph(rng, count, magnitude - 3 * count, rng.random())

    def simpler(self, instance: Instance) -> Iterator[Instance]:
        nodes, arcs = instance
        for kept in without_each(nodes):
            yield [kept, [arc for arc in arcs if arc[1] in kept and arc[2] in kept]]
        yield from ([nodes, rest] for rest in without_each(arcs))
        for gone, a, b in arcs:
            if a != b:
                rest = [
                    [name, *(a if end == b else end for end in ends)] for name, *ends in arcs if name != gone
                ]
                yield [[node for node in nodes if node != b], rest]
        yield _renamed(instance)
        yield [nodes, sorted(arcs, key=repr)]

    def normal_form(self, instance: Instance) -> Hashable:
        return repr(_renamed(instance))

    def truth(self, instance: Instance) -> Value:
        import networkx as nx

        graph: nx.MultiGraph[Value] = nx.MultiGraph()
        graph.add_nodes_from(instance[0])
        for name, a, b in instance[1]:
            graph.add_edge(a, b, key=name)
        nodes, arcs, parts = len(graph), graph.number_of_edges(), nx.number_connected_components(graph)
        return [nodes, arcs, parts, arcs - nodes + parts]

    def situations(self, instance: Instance) -> frozenset[str]:
        nodes, arcs = instance
        found = {
            "any graph": True,
            _EMPTY: not nodes,
            "an isolated node": set(nodes) - {end for arc in arcs for end in arc[1:]},
            "a loop": any(a == b for _, a, b in arcs),
            "parallel arcs": _has_parallels(arcs),
            "an arc listed twice": len(_distinct(arcs)) < len(arcs),
            _SEVERAL: self.truth(instance)[2] > 1,
        }
        return frozenset(name for name, holds in found.items() if holds)

    def answer_mapping(self, samples: Sequence[AnswerSample]) -> AnswerMapping | None:
        try:
            form, *keys = heaviest((_form(sample.value), sample.weight) for sample in samples)
            alike = [
                (sample, _numbers(sample.value)) for sample in samples if _form(sample.value) == [form, *keys]
            ]
            measures = {
                key: heaviest(
                    (measure, sample.weight)
                    for sample, numbers in alike
                    for measure in _MEASURES
                    if sample.truth[measure[0]] + measure[1] == numbers[key]
                )
                for key in keys
            }
        except LookupError:
            return None

        def say(truth: Value) -> Value:
            numbers = {key: truth[index] + extra for key, (index, extra) in measures.items()}
            if form == "dict":
                return numbers
            return {"list": list, "tuple": tuple}.get(form, sum)(numbers.values())

        if _OUTER_FACE in measures.values():
            return AnswerMapping(say, "the outer face counted", frozenset({_EMPTY, _SEVERAL}))
        return AnswerMapping(say)


def _numbers(result: Value) -> dict[Value, Value]:
    if isinstance(result, dict):
        return result
    return dict(enumerate(result if is_sequence(result) else [result]))


def _form(result: Value) -> list[Value]:
    return [type(result).__name__, *sorted(_numbers(result), key=repr)]
