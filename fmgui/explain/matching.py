"""Matches the code of two stages node by node, which says what the edit between them is."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from fmgui.model.trace import Scope, Site, Trace

_SIMILAR = 0.45  # of two statements, for one to count as an edit of the other
_RELATED = 0.6  # the share of a program that another must keep, to count as an edit of it
_SLICE_ROLES = ("lower", "upper", "step")
_MOST_COMPARED = 400  # pairs of statements in one changed stretch

_Pair = tuple[Site, Site]


class Matching:
    """Pairs the sites of two traces. A site's twin is the same code in the other, or its edited form."""

    def __init__(self, one: Trace, other: Trace) -> None:
        self.traces = one, other
        self.twins: dict[Site, Site] = {}  # in both directions
        self.moved: dict[Site, Site] = {}  # statements that the other program has somewhere else
        # A variable that only one of the programs has may be the other's under a new name.
        self.unshared = _own_variables(one, other) | _own_variables(other, one)
        self._statements = [[site for site in trace.sites if site.is_statement] for trace in self.traces]
        self._match_statements(*self._statements)
        kept = sum(
            self._label(site) == self._label(self.twins[site]) for site in one.sites if site in self.twins
        )
        moved = sum(len(site.head) for site in one.sites if site in self.moved)
        self.related = bool(one.sites) and (kept + moved >= _RELATED * len(one.sites) or self._is_one_edit())

    @property
    def only_edited_statement(self) -> Site | None:
        """The first program's statement, where the two have the same ones but for an edit to that."""
        mine, theirs = self._statements
        if len(mine) != len(theirs) or not all(site in self.twins for site in mine):
            return None
        edited = list(filter(self.is_edited, mine))
        return edited[0] if len(edited) == 1 else None

    def is_edited(self, site: Site) -> bool:
        """Whether `site` has a twin whose code, leaving nested statements aside, is not the same."""
        return site in self.twins and self._key(site) != self._key(self.twins[site])

    def is_same_node(self, site: Site) -> bool:
        """Whether the twin of `site` differs from it in its operands at most, and has as many."""
        twin = self.twins[site]
        return self._label(site) == self._label(twin) and len(site.operands) == len(twin.operands)

    def neighbour(self, site: Site) -> Site:
        """For code that only one program has, the other's code that is nearest to where it would stand."""
        if site.parent and site.parent.syntax == "comprehension" and site.parent in self.twins:
            return self.twins[site.parent]
        statement = site.statement
        own, other = self._statements if statement in self._statements[0] else self._statements[::-1]
        at = own.index(statement)
        before = next((self.twins[node] for node in reversed(own[: at + 1]) if node in self.twins), None)
        after = next((node for node in own[at + 1 :] if node in self.twins), None)
        following = other[other.index(before) + 1 if before else 0 :]
        if statement in self.twins or not following:
            found = before or other[0]
        elif following[0] not in self.twins or (after and statement.parent in set(after.lineage())):
            found = following[0]  # it stands in the place of that, guards it or comes just before it
        else:
            found = before or following[0]
        return found.child("test") or found

    def edited_piece(self, site: Site) -> Site:
        """Of a returned or assigned list, the one item that is edited; otherwise `site` itself."""
        value = site.child("value") if site.is_statement else None
        if value in self.twins and value.syntax in ("List", "Tuple", "Dict"):
            edited = list(filter(self.is_edited, value.children))
            return edited[0] if len(edited) == 1 else site
        return site

    @cached_property
    def aligned_steps(self) -> list[tuple[int, int]]:
        """The steps at which both runs are at twin sites, in the same turn of every loop and call."""
        one, other = self.traces
        twin_scopes = self.twin_scopes
        theirs = {(step.scope, step.site): index for index, step in enumerate(other.steps)}
        pairs = [(-1, -1)]
        for index, step in enumerate(one.steps):
            if step.scope in twin_scopes and step.site in self.twins:
                match = theirs.get((twin_scopes[step.scope], self.twins[step.site]), -1)
                if match > pairs[-1][1]:
                    pairs.append((index, match))
        return pairs[1:]

    def side_by_side(self) -> list[tuple[int, int]]:
        """Every step of both runs, in pairs. Between aligned steps, the run with fewer steps waits."""
        ends = [len(trace.steps) for trace in self.traces]
        pairs: list[tuple[int, int]] = []
        i = j = -1
        for next_i, next_j in [*(self.aligned_steps if self.related else ()), (ends[0], ends[1])]:
            for ahead in range(1, max(next_i - i, next_j - j)):
                pairs.append((max(0, min(i + ahead, next_i - 1)), max(0, min(j + ahead, next_j - 1))))
            i, j = next_i, next_j
            pairs.append((i, j))
        return pairs[:-1]

    @cached_property
    def twin_scopes(self) -> dict[Scope, Scope]:
        """For each call and turn of either run, the same one of the other, where it has it."""
        one, other = self.traces
        theirs = {(scope.parent, scope.site, scope.number): scope for scope in other.scopes}
        found = dict(zip(one.scopes[:1], other.scopes[:1], strict=False))
        for scope in one.scopes:
            if scope.parent in found and scope.site in self.twins:
                twin = theirs.get((found[scope.parent], self.twins[scope.site], scope.number))
                if twin:
                    found[scope] = twin
        return found | {twin: scope for scope, twin in found.items()}

    def similarity(self, one: Site, other: Site) -> float:
        return SequenceMatcher(None, self._key(one), self._key(other), autojunk=False).ratio()

    def _is_one_edit(self) -> bool:
        """Whether the other only edits one statement, or only drops some. In short code, that is much."""
        if edited := self.only_edited_statement:
            # The iterations of two unlike comprehensions differ from the first on, whatever the fault is.
            loops = [list(map(self._key, _loops_in(site))) for site in (edited, self.twins[edited])]
            return not all(loops) or loops[0] == loops[1]
        theirs = self._statements[1]
        return bool(theirs) and all(site in self.twins and not self.is_edited(site) for site in theirs)

    def _label(self, site: Site) -> tuple[str, str]:
        is_unshared = site.syntax in ("Name", "Target", "arg") and site.detail in self.unshared
        return site.syntax, "" if is_unshared else site.detail

    def _key(self, site: Site) -> tuple[object, ...]:
        # The role tells `xs[1:]` from `xs[:1]`, and the counts `f(g(a), b)` from `f(g(a, b))`.
        labels = ((self._label(node), node.role if node.role in _SLICE_ROLES else "") for node in site.head)
        return *labels, tuple(len(node.operands) for node in site.head)

    def _match_statements(self, mine: list[Site], theirs: list[Site]) -> None:
        """Equal loops are paired first, so that a statement counts as moved past one, and not the reverse.

        Next come statements in the same branches, since the two arms of an `if` often hold the same one.
        """
        pairs: list[_Pair] = []
        loops = "call", "turn"
        for kinds, key in (
            (loops, self._whole_key),
            (loops, self._key),
            (None, self._placed_key),
            (None, self._key),
        ):
            pairs += [pair for gap in _gaps(mine, theirs, pairs) for pair in _equal(*gap, kinds, key)]
        gaps = _gaps(mine, theirs, pairs)
        spare = {self._moved_key(site): site for _, others in gaps for site in others}
        for site in (site for sites, _ in gaps for site in sites):
            if other := spare.pop(self._moved_key(site), None):
                self.moved[site], self.moved[other] = other, site
        for gap in gaps:
            pairs += self._edits(*([site for site in side if site not in self.moved] for side in gap))
        for site, other in sorted(pairs, key=lambda pair: pair[0].offset):
            loop, parent = loop_around(site), site.parent
            changes_branch = parent and self.twins.get(parent) is other.parent and site.role != other.role
            if (self.twins.get(loop) if loop else None) is loop_around(other) and not changes_branch:
                self.pair(site, other)
            elif self._key(site) == self._key(other):
                self.moved[site], self.moved[other] = other, site

    def _moved_key(self, site: Site) -> tuple[object, ...]:
        """An `if` that has become a `while` counts as moved: into a loop."""
        return self._key(site.children[0] if site.syntax in ("If", "While") else site)

    def _whole_key(self, site: Site) -> tuple[object, ...]:
        """With the statements in it, which tell one `for i in range(n)` from the next."""
        return self._key(site), *(self._whole_key(inner) for inner in site.children if inner.is_statement)

    def _placed_key(self, site: Site) -> tuple[object, ...]:
        return self._key(site), *(node.role for node in site.lineage())

    def _edits(self, mine: Sequence[Site], theirs: Sequence[Site]) -> Iterator[_Pair]:
        """Pairs the most similar nodes of one changed stretch, keeping their order."""
        pairs = [(i, j) for i, a in enumerate(mine) for j, b in enumerate(theirs) if _sort(a) == _sort(b)]
        if not 0 < len(pairs) <= _MOST_COMPARED:
            return
        i, j = max(pairs, key=lambda pair: self.similarity(mine[pair[0]], theirs[pair[1]]))
        if len(mine) == len(theirs) == 1 or self.similarity(mine[i], theirs[j]) >= _SIMILAR:
            yield from self._edits(mine[:i], theirs[:j])
            yield mine[i], theirs[j]
            yield from self._edits(mine[i + 1 :], theirs[j + 1 :])

    def pair(self, one: Site, other: Site) -> None:
        """Makes twins of two nodes, and of the nodes in them."""
        self.twins[one], self.twins[other] = other, one
        if self._key(one) != self._key(other) and not one.is_statement:
            # One may be the other wrapped in something, as `x` in `abs(x)`.
            one = self._inside(one, other) or one
            other = self._inside(other, one) or other
        if one.syntax != other.syntax and not (
            one.is_statement or "generators" in {node.role for node in one.children}
        ):
            return
        if one.syntax == "Call" and self._collect_otherwise(one, other):
            return
        for role in dict.fromkeys(child.role for child in one.operands):
            mine, theirs = one.block(role), other.block(role)
            pairs = zip(mine, theirs, strict=True) if len(mine) == len(theirs) else self._edits(mine, theirs)
            for pair in pairs:
                self.pair(*pair)

    def _collect_otherwise(self, one: Site, other: Site) -> bool:
        """As `sum(1 for …)` and `len([x for …])` do, whose elements differ without being at fault."""
        elements = [[self._key(node) for node in call.head if node.role == "elt"] for call in (one, other)]
        is_same_function = self._key(one.children[0]) == self._key(other.children[0])
        return all(elements) and elements[0] != elements[1] and not is_same_function

    def _inside(self, outer: Site, wanted: Site) -> Site | None:
        key = self._key(wanted)
        return next(
            (
                node
                for node in outer.head[1:]
                if len(node.head) == len(wanted.head) and self._key(node) == key
            ),
            None,
        )


def _equal(
    mine: list[Site], theirs: list[Site], kinds: Sequence[str] | None, key: Callable[[Site], Hashable]
) -> Iterator[_Pair]:
    mine, theirs = ([node for node in side if not kinds or node.kind in kinds] for side in (mine, theirs))
    matcher = SequenceMatcher(None, list(map(key, mine)), list(map(key, theirs)), autojunk=False)
    for i, j, count in matcher.get_matching_blocks():
        yield from zip(mine[i : i + count], theirs[j : j + count], strict=True)


def _gaps(mine: list[Site], theirs: list[Site], pairs: list[_Pair]) -> list[tuple[list[Site], list[Site]]]:
    """The stretches of statements between those that are paired."""
    place = {site: index for side in (mine, theirs) for index, site in enumerate(side)}
    marks = [(-1, -1), *sorted((place[a], place[b]) for a, b in pairs), (len(mine), len(theirs))]
    return [(mine[i + 1 : next_i], theirs[j + 1 : next_j]) for (i, j), (next_i, next_j) in pairwise(marks)]


def _loops_in(statement: Site) -> list[Site]:
    """What its comprehensions go over and bind, and what its lambdas take."""
    holders = (node for node in statement.head if node.syntax in ("comprehension", "Lambda"))
    return [part for node in holders for part in node.children if part.role in ("target", "iter", "args")]


def _own_variables(trace: Trace, other: Trace) -> set[str]:
    """Not those that `other` reads without setting them, since the edit may be that it fails to."""
    mentioned = {site.detail for site in other.sites if site.syntax in ("Name", "Target", "arg")}
    return {site.detail for site in trace.sites if site.syntax in ("Target", "arg")} - mentioned


def loop_around(statement: Site) -> Site | None:
    """The innermost loop or function whose body holds `statement`."""
    return next(
        (
            node.parent
            for node in statement.lineage()
            if node.parent and node.parent.kind and node.role == "body"
        ),
        None,
    )


def _sort(site: Site) -> str:
    """Only nodes of one sort can be edits of each other."""
    if not site.is_statement:
        return "expression"
    return "simple" if site.kind == "statement" and site.children else site.syntax
