"""Decides whether runs of points are rings, lines or loose points, and which rings are holes."""

from collections.abc import Collection

from fmgui.model.values import Value
from fmgui.pictures.parts import SEQUENCES, is_real
from fmgui.pictures.shapes.geometry import Form
from fmgui.pictures.shapes.points import RING_NAMES, point_in
from fmgui.pictures.slots import Slot, has_word
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

LINE_NAMES = (
    r"(line|polyline|linestring|arc|path|route|track|trace|segment|seg|chain|stroke|waypoint|way|road)s?"
)
_SEPARATE_NAMES = (
    r"shells|holes|interiors|polygons|polys|parcels|zones|shapes|faces|triangles|regions|features"
)
_RING_WORDS = r"polygons?\b|rings?\b|triangle"
_LINE_WORDS = r"polyline|linestring|line string|an arc\b|arcs are|path\b|route|track|trajector"
_LOOSE_WORDS = (
    r"sorted|set of|intersections|crossings|dangl|nodes|distinct|centroids|inside|within|end ?points"
)
_SET_WORDS = r"hull|point set|set of points|point cloud|closest pair|nearest|cluster"

# The usual ways in which code joins the last vertex to the first.
_CLOSES = "|".join(
    [
        r"[+-] 1\) % (?!2\b)",  # ring[(i + 1) % n]
        r"\+ (\w+\[:1\]|\[\w+\[0\]\])|append\((\w+\()?\w+\[0\]",  # ring + ring[:1]
        r"\[-1:\] \+|\[\w+\[-1\]\] \+|\broll\(",  # ring[-1:] + ring[:-1]
        r"= (\w+)\[-1\]\n(.*\n){0,2} *for .* in \3:",  # previous = ring[-1], before the loop
        r"\bj = (n|len\(\w+\)) - 1\n",
        r"for \(?(?P<i>\w+)(, .*)? in (range\((\w+|len\(\w+\))\)|enumerate\(\w+\)):\n.* = .*\[(?P=i) - 1\]",
    ]
)
# And those in which it goes from each vertex to the next.
_WALKS = r"\[\w+ [+-] 1\]|zip\(.*\[1:\]|pairwise\(|\bprev|\bdiff\("


def is_closed(run: Value) -> bool:
    return len(run) > 2 and bool(run[0] == run[-1])


def usually_closed(slot: Slot) -> bool:
    runs = [run for run in slot.values if isinstance(run, SEQUENCES) and len(run) > 2]
    return 2 * sum(map(is_closed, runs)) > len(runs)


def given_form(run: Value, slot: Slot, name: str, subject: Subject) -> Form:
    """For a run in the input, which the code calls `name`. A line that nothing closes is not a ring."""
    says_ring, says_line = subject.mentions(_RING_WORDS), subject.takes(_LINE_WORDS)
    closes = subject.usage.has_code(_CLOSES)
    if has_word(name, LINE_NAMES) and not has_word(name, RING_NAMES):
        return Form.LINE
    if usually_closed(slot) and not closes:
        return Form.POLYGON if is_closed(run) or not subject.usage else Form.LINE
    if has_word(name, RING_NAMES):
        return Form.POLYGON
    if subject.mentions(_SET_WORDS) and not (says_line or usually_closed(slot)):
        return Form.POINTS
    use = slot.use
    if (
        subject.usage.walks
        and use.iterated
        and not (use.walked or use.indices or use.has_fields or usually_closed(slot))
    ):
        return Form.POINTS  # what the code joins up is something else
    if closes and (says_ring or not says_line):
        return Form.POLYGON
    if says_line or subject.usage.has_code(_WALKS):
        return Form.LINE
    if not subject.usage and says_ring and len(run) > 2:
        return Form.POLYGON
    return Form.LINE if subject.takes(r"lines?\b|segment") and len(run) == 2 else Form.POINTS


def answered_form(run: Value, slot: Slot, given: Collection[Form], subject: Subject) -> Form:
    """For a run in an answer. Where in doubt it is loose points, which claim the least."""
    if len(run) == 2 and slot.pattern[-1] is EACH and subject.returns("edge|segment"):
        return Form.LINE
    if not usually_closed(slot) and subject.returns(_LOOSE_WORDS) and not subject.returns("hull|clip"):
        return Form.POINTS
    if slot.is_called(LINE_NAMES) or subject.returns(r"lines?\b|polyline|linestring|arcs?\b|path|segment"):
        return Form.LINE
    if usually_closed(slot):
        return Form.POLYGON if is_closed(run) and set(given) != {Form.LINE} else Form.LINE
    if slot.is_called(RING_NAMES) or subject.returns("hull"):
        return Form.POLYGON
    if Form.POINTS in given or Form.POINT in given or subject.returns("cells|pixels|tiles"):
        return Form.POINTS
    return Form.LINE if Form.LINE in given else Form.POLYGON if Form.POLYGON in given else Form.POINTS


def has_holes(slot: Slot, subject: Subject) -> bool:
    """Whether a list of rings is an exterior and its holes, and not several shapes."""
    if slot.is_called(_SEPARATE_NAMES) or (slot.is_record and slot.use.has_fields):
        return False
    several = [rings for rings in slot.values if isinstance(rings, SEQUENCES) and len(rings) > 1]
    nested = sum(all(_within(ring, rings[0]) for ring in rings[1:]) for rings in several)
    if subject.mentions(r"holes?\b"):
        # A case about validity has many a hole outside its exterior.
        return 2 * nested >= len(several) or (
            slot.is_called("rings|polygon") and subject.mentions("exterior")
        )
    if subject.mentions("clip|intersect|overlap|union") or slot.field(EACH).is_called("polygon|poly"):
        return False
    return nested == len(several)


def _within(inner: Value, outer: Value) -> bool:
    """By their bounding boxes."""
    runs = [
        list(filter(None, map(point_in, run))) if isinstance(run, SEQUENCES) else [] for run in (inner, outer)
    ]
    for axis in (0, 1):
        held, around = ([point[axis] for point in run if is_real(point[axis])] for run in runs)
        if held and around and (min(held) < min(around) or max(held) > max(around)):
            return False
    return True
