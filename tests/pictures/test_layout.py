import json
import math
import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from fmgui.pictures.graph import layout
from fmgui.pictures.graph.layout import lay_out, lay_out_again
from fmgui.pictures.scene import signed_area
from tests.support import FIXTURES, needs_shared


def crossings(components):
    """Pairs of segments that properly cross, by a sweep over all the curves."""
    rows = [
        (*min(a, b), *max(a, b))
        for component in components
        for curve in component.curves.values()
        for a, b in pairwise(curve)
    ]
    table = np.array(sorted(rows)).reshape(-1, 4)

    def side(line, x, y):
        ax, ay, bx, by = line.T
        turn = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        return np.where(abs(turn) < 1e-12, 0, np.sign(turn))

    count = 0
    for index, line in enumerate(table):
        others = table[index + 1 : np.searchsorted(table[:, 0], line[2], "right")]
        split = side(line, *others.T[:2]) * side(line, *others.T[2:]) < 0
        count += int((side(others[split], *line[:2]) * side(others[split], *line[2:]) < 0).sum())
    return count


def planar_graph(seed, count):
    """Nested triangles with arcs taken out, doubled and looped."""
    chance = random.Random(seed)
    faces, arcs = [(0, 1, 2)], [(0, 1), (1, 2), (0, 2)]
    for node in range(3, count):
        face = faces.pop(chance.randrange(len(faces)))
        arcs += [(node, corner) for corner in face]
        faces += [(node, *side) for side in combinations(face, 2)]
    arcs = chance.sample(arcs, int(len(arcs) * chance.uniform(0.3, 1)))
    extra = [arc[::-1] for arc in chance.choices(arcs, k=3)] + [
        (chance.randrange(count),) * 2 for _ in range(3)
    ]
    return count, (*arcs, *extra)


def assert_drawn_in_the_plane(count, arcs):
    components = lay_out(count, arcs)
    faces = [face for component in components for face in component.faces]
    assert crossings(components) == 0
    assert len(faces) == len(arcs) - count + len(components)
    assert all(signed_area(face) > 0 for face in faces)
    assert len({at for component in components for at in component.nodes.values()}) == count


@pytest.mark.parametrize(("seed", "count"), [*((seed, 4 + seed) for seed in range(24)), (1, 90), (2, 500)])
def test_a_planar_graph_has_no_crossing_and_all_its_faces(seed, count):
    assert_drawn_in_the_plane(*planar_graph(seed, count))


def test_after_an_edit_the_nodes_stay_and_a_new_arc_bends_round_one_in_its_way():
    kept = [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), None]
    [component] = lay_out_again(kept, [(0, 1), (1, 2), (0, 2), (2, 3)])
    assert [component.nodes[node] for node in range(3)] == kept[:3]
    assert math.dist(component.nodes[3], kept[2]) == pytest.approx(1)
    assert min(math.dist(point, kept[1]) for point in component.curves[2]) > 0.2
    assert (crossings([component]), len(component.faces)) == (0, 1)


@needs_shared
@pytest.mark.parametrize("index", [3, 5, 9])
def test_real_maps_have_no_crossing(index):
    nodes, listed = json.loads((FIXTURES / "arc-node.json").read_text())["fixtures"][index]["input"]
    assert_drawn_in_the_plane(len(nodes), tuple({name: (a, b) for name, a, b in listed}.values()))


@pytest.mark.parametrize("diagonal", [(), ((0, 2),)])
def test_a_square_is_an_upright_square(diagonal):
    [square] = lay_out(4, ((0, 1), (1, 2), (2, 3), (3, 0), *diagonal))
    xs, ys = ({round(at[axis], 6) for at in square.nodes.values()} for axis in (0, 1))
    assert (len(xs), len(ys)) == (2, 2)
    assert math.isclose(max(xs) - min(xs), max(ys) - min(ys))


def test_components_keep_apart_in_a_squarish_field():
    boxes = [
        component.bounds
        for component in lay_out(43, ((0, 1), (1, 2), (2, 0), *((node, node) for node in range(3, 20))))
    ]
    assert not any(
        a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(boxes, 2)
    )
    width, height = np.ptp(np.reshape(boxes, (-1, 2)), axis=0)
    assert 0.6 < width / height < 1.8


def test_the_same_graph_is_always_laid_out_alike():
    graph = planar_graph(7, 30)
    first = lay_out.__wrapped__(*graph)
    layout._draw.cache_clear()
    assert lay_out.__wrapped__(*graph) == first


@pytest.mark.parametrize("tail", [0, 400])
def test_a_graph_that_is_not_planar_is_drawn_without_faces(tail):
    utilities = [(house, well) for house in range(3) for well in range(3, 6)]
    [component] = lay_out(6 + tail, (*utilities, *pairwise(range(5, 6 + tail))))
    assert (component.planar, component.faces) == (False, [])
    assert len(set(component.nodes.values())) == 6 + tail


@pytest.mark.parametrize("count", range(2, 9))
def test_a_chain_starts_on_the_left(count):
    [chain] = lay_out(count, tuple(pairwise(range(count))))
    assert chain.nodes[0][0] < chain.nodes[count - 1][0]
