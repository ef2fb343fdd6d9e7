"""The forms in which ballots, contests and arcs come."""

from fractions import Fraction

import pytest

from fmgui.model.values import instance_type, typed, unstated
from fmgui.pictures.rankings import find_ballots
from fmgui.pictures.scene import Line, Role
from tests.pictures.reading import named, notes, picture_of, subject_of, texts, view_of, wrong

VOTING = "Voting rule computation. "
TAKES_BALLOTS = "def solve(ballots):\n    return [ballot for ballot in ballots]"
RANKS = "Each ballot maps a name to its rank, 1 being the best."
Bundle = instance_type("Bundle")


def rankings(subject):
    return [[(choice.name, choice.rank) for choice in ballot.choices] for ballot in find_ballots(subject)]


@pytest.mark.parametrize(
    ("contract", "ballots", "other", "first"),
    [
        ("", {"B": 4, "": 2}, {"A>B": 1}, [("B", 0)]),
        ("", {"": 2}, {"A>B": 1}, []),
        ("", ["D", "A"], ["A=B>C"], [("D", 0)]),
        ("", {("B", "A"): 4, ("A", "B"): 1}, {}, [("B", 0), ("A", 1)]),
        ("", [[5, "BA"], [2, "AB"]], [], [("B", 0), ("A", 1)]),
        ("", [["B", None, "A"]], [], [("B", 0), ("A", 2)]),
        (RANKS, [{"A": 3, "B": 1, "C": 1}], [], [("B", 0), ("C", 0), ("A", 2)]),
        (RANKS, [{"count": 5, "ballot": {"A": 2, "B": 1}}], [], [("B", 0), ("A", 1)]),
        ("ballot[c] is the rank of candidate c; 0 means unranked.", [[2, 0, 1]], [], [(2, 0), (0, 1)]),
        ("", typed("Counter", dict)({("B",): 3}), {}, [("B", 0)]),
        ("", [Bundle(ranking=("B", "A"), papers=3, weight=Fraction(1, 3))], [], [("B", 0), ("A", 1)]),
    ],
)
def test_the_usual_forms_of_ballots_are_read(contract, ballots, other, first):
    given = VOTING + contract, TAKES_BALLOTS, (ballots, "B"), (other, "A")
    assert (view_of(*given), rankings(subject_of(*given)[0])[0]) == ("Ballots", first)


@pytest.mark.parametrize(
    ("contract", "ballots", "view"),
    [
        ("Each ballot gives scores from 0 to 5.", [{"A": 1, "B": 2}], "Score ballots"),
        ("Each ballot is one name.", ["YES", "NO", "YES"], "Sequence"),
    ],
)
def test_scores_and_single_names_are_no_rankings(contract, ballots, view):
    assert view_of(VOTING + contract, TAKES_BALLOTS, (ballots, "B")) == view


def test_a_voter_and_a_party_are_no_ranking():
    code = "def solve(ballots):\n    return {each[0]: each[1] for each in ballots}"
    assert view_of(VOTING, code, ([["u", "A"], ["v", "B"]], 0)) == "Table"


def test_a_ballot_that_starts_with_the_worst_has_no_first_place_on_the_left():
    picture = picture_of(VOTING + "A ballot goes from worst to best.", TAKES_BALLOTS, ([["A", "B"]], "A"))
    assert "1st" not in texts(picture.scenes[0].marks)


def test_the_arcs_of_a_ring_are_not_the_fields_of_one_arc():
    code = "def solve(rings):\n    return [abs(arc) for ring in rings for arc in ring]"
    assert view_of("Each ring lists its signed arc ids.", code, ([[1, 2, 3], [-2, 4, 5]], [2])) == "Table"


@pytest.mark.parametrize("contract", ["Approval ballots.", "Each ballot names up to two candidates."])
def test_names_that_nothing_ranks_have_no_order(contract):
    picture = picture_of(VOTING + contract, TAKES_BALLOTS, ([["A", "B"]], "A"))
    assert "1st" not in texts(picture.scenes[0].marks)


def test_weights_are_exact():
    picture = picture_of(VOTING, TAKES_BALLOTS, ([(["A"], Fraction(1, 3))], "A"))
    assert "×1/3" in texts(picture.scenes[0].marks)


def test_a_winner_that_nobody_ranked_is_shown_and_framed():
    code = "def solve(candidates, ballots):\n    pass"
    picture = picture_of(VOTING + "Ranked ballots.", code, (["Ash", "Oak"], [["Ash"], ["Ash"]], "Ash"))
    assert texts(picture.scenes[0].marks).count("Oak") == 2
    assert [mark.ink for mark in wrong(picture, "Oak").marks[0]] == [Role.BAD] * 2


def test_a_methods_object_is_opened_into_its_fields():
    code = "class Count:\n    def elect(self, name):\n        return [each.ranking for each in self.bundles]"
    count = instance_type("Count")(bundles=[Bundle(ranking=("A", "B"), papers=3)], quota=7)
    picture = picture_of("", code, (count, "A", unstated("assert kept")), function="Count.elect")
    assert {"×3", "quota", "7", "1st"} <= set(texts(picture.scenes[0].marks))


@pytest.mark.parametrize(
    "results",
    [
        [["B", "A", 2, 5], ["A", "C", 3, 3]],
        [["B", 2, "A", 5], ["A", 3, "C", 3]],
        [{"a": "B", "b": "A", "for": 2, "against": 5}, {"a": "A", "b": "C", "for": 3, "against": 3}],
        {("A", "B"): 5, ("B", "A"): 2, ("A", "C"): 3, ("C", "A"): 3},
    ],
)
def test_listed_contests_are_a_table_and_a_graph_with_their_counts(results):
    picture = picture_of(VOTING + "Pairwise results.", "def solve(results):\n    pass", (results, ["A", "C"]))
    arrows = [mark.name for mark in picture.scenes[1].marks if isinstance(mark, Line)]
    assert arrows == ["A beats B (5–2)", "A ties with C (3–3)"]
    assert {"5–2", "3–3"} <= set(texts(picture.scenes[1].marks))
    assert (picture.problems, notes(wrong(picture, ["A", "B"]))) == ([], ["Missing: C", "Extra: B"])


def test_a_pair_that_is_listed_twice_is_not_hidden_in_a_matrix():
    rows = [["A", "B", 2, 5], ["B", "A", 1, 3]]
    assert view_of(VOTING + "Pairwise results.", "def solve(rows):\n    pass", (rows, "A")) != "Head to head"


def test_margins_are_not_written_as_two_counts():
    picture = picture_of(VOTING + "A matrix of margins.", "def solve(m):\n    pass", ([[0, 3], [-3, 0]], 0))
    assert named(picture.scenes[1].marks, "0 beats 1 (3)")


DEGREES = """
    def solve(arcs, exempt):
        ends = {}
        for key, u, v, kind in arcs:
            for node in (u, v):
                ends.setdefault(node, []).append(kind)
        return {"loose": [node for node in ends if node not in exempt], "joined": []}
"""


def test_arcs_with_more_columns_are_a_graph_and_each_list_of_the_answer_is_on_its_nodes():
    arcs = [[10, 1, 2, "lot"], [11, 2, 3, "road"]]
    fixtures = (arcs, [1], {"loose": [3], "joined": []}), (arcs, [], {"loose": [1, 3], "joined": [2]})
    picture = picture_of("Nodes and arcs.", DEGREES, *fixtures)
    marks = picture.scenes[0].marks
    assert (len(named(marks, "node")), len({arc.ink for arc in named(marks, "arc")})) == (3, 2)
    assert {"10 · lot", "11 · road", "exempt"} <= set(texts(marks))
    assert texts(wrong(picture, {"loose": [3], "joined": [2]}).marks[0]) == ["loose", "✗ joined"]
    [call] = (
        edit.call for edit in picture.edits(named(marks, "node 3")[0], (0, 0)) if edit.text == "Add a loop"
    )
    assert call.args[0][-1] == [12, 3, 3, "road"]


def test_an_answers_keys_are_never_nodes():
    assert view_of("Nodes and arcs.", "def solve(n):\n    pass", (5, {"loose": [3], "joined": []})) is None


def test_one_polyline_is_not_taken_for_the_graph():
    code = "def solve(arcs):\n    return {tuple(arc[0]) for arc in arcs}"
    assert view_of("Each arc is a polyline.", code, ([[[0, 0], [8, 0]], [[8, 0], [4, 5]]], 2)) == "Shapes"


@pytest.mark.parametrize("words", [["pear", "fig", "plum"], ["pear", "fig", "pear", "fig"]])
def test_a_reordered_list_has_nothing_missing_or_extra(words):
    words = [word * 3 for word in words]
    picture = picture_of("Return the words.", "def solve(words):\n    pass", (words, words))
    overlay = wrong(picture, [*words[1:], words[0]])
    said = " ".join([*notes(overlay), *texts(overlay.marks[0]), *(mark.name for mark in overlay.marks[0])])
    assert said
    assert not any(word in said.lower() for word in ("missing", "extra", "nothing"))
