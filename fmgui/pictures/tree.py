"""A hierarchy as an indented outline: from nested lists or dicts, from a map of parents, or from paths."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value, show
from fmgui.pictures.cells import tint, words
from fmgui.pictures.items.answers import INDEX, VALUE, Item
from fmgui.pictures.items.rows import MOST_ROWS, RowPicture
from fmgui.pictures.parts import CONTAINERS, SEQUENCES, brief, is_name, members, name_of, value_at, written
from fmgui.pictures.picture import Picture
from fmgui.pictures.scene import Bounds, Line, Mark, Role, Text
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Argument, Subject
from fmgui.pictures.usage import EACH

_TREE = r"trees?\b|hierarch|nested|parents?\b|ancestor|descendant|child|folder|director"
_PARENTS = r"parents?|boss|managers?"
_CHILDREN = r"children|kids|left|right|subs?|branches|nodes"
_NAMES = r"name|id|key|label|tag|title|val|value|op"
_INDENT = 2.0
_MOST_NODES = 5000
_MOST_COLUMNS = 3


class Node(NamedTuple):
    """One line of the outline. Nodes are listed depth first."""

    part: Part
    depth: int
    text: str
    names: Mapping[str, Value]  # as an Item's
    fields: Mapping[Hashable, Value] = {}  # its other plain values, by their key under `part`


@dataclass(frozen=True)
class Hierarchy:
    """An argument, with the way in which it makes a tree."""

    argument: Argument
    walk: Callable[[Part, Value], Iterator[Node]]
    fit: float

    def nodes(self, subject: Subject) -> list[Node]:
        part = self.argument.part
        return list(islice(self.walk(part, value_at(subject.call, part)), _MOST_NODES + 1))


def views(subject: Subject) -> dict[str, float]:
    found = _find(subject)
    return {"Tree": subject.fit_of(found[0].argument, found[0].fit)} if found else {}


def draw(subject: Subject, view: str) -> Picture:
    main, *others = _find(subject)
    return TreePicture(
        subject, [main, *(other for other in others if other.walk is main.walk and other.fit >= 0.6)][:2]
    )


def _find(subject: Subject) -> list[Hierarchy]:
    """The likeliest first. A node can look like a bundle of arguments, so the bundles are tried too."""
    opened = [
        Argument(part, "", value)
        for part, value in subject.roots
        if part not in (argument.part for argument in subject.arguments)
    ]
    whole = [
        Hierarchy(argument, _record_nodes, 0.88)
        for argument in opened
        if _is_record_tree(subject, argument.part, argument.value)
    ]
    return sorted(
        whole or filter(None, (_reading(subject, argument) for argument in subject.by_size)),
        key=lambda hierarchy: -hierarchy.fit,
    )


def _reading(subject: Subject, argument: Argument) -> Hierarchy | None:
    part, value = argument.part, subject.sample_of(argument.part)
    if not (isinstance(value, CONTAINERS) and value):
        return None
    hinted = subject.mentions(_TREE)
    values = list(value.values() if isinstance(value, dict) else value)
    if _is_record_tree(subject, part, value):
        return Hierarchy(argument, _record_nodes, 0.88)
    keyed = isinstance(values[0], dict)
    followed = bool(subject.usage.of(*part, EACH).key_of) and subject.mentions(_PARENTS)
    said_to_be_parents = has_word(argument.name, _PARENTS) or followed
    if (keyed or said_to_be_parents or isinstance(value, dict)) and (parents := _parents(value)):
        # A list of numbers makes a forest all too easily, so it must keep to its own indices.
        indices = (
            isinstance(value, SEQUENCES)
            and not keyed
            and all(value in (None, -1) or value in parents for value in values)
        )
        named = keyed or ((indices or isinstance(value, dict)) and said_to_be_parents)
        linked = isinstance(value, dict) and any(parent in parents for parent in parents.values())
        likely = named or (linked and (hinted or not all(type(value) is int for value in values)))
        if likely and _is_forest(parents):
            return Hierarchy(argument, _parent_nodes, 0.86 if named or hinted else 0.62)
    if hinted and (parents := _parents_from_children(value)) and _is_forest(parents):
        return Hierarchy(argument, _child_map_nodes, 0.4 if subject.mentions("graph") else 0.87)
    if all(isinstance(path, str) for path in value) and any("/" in path.strip("/") for path in value):
        pathlike = subject.mentions("paths?\\b|files?\\b|folder|director") and not any(
            "://" in path or " /" in path for path in value
        )
        return Hierarchy(argument, _path_nodes, 0.7 if pathlike else 0.3)
    if subject.usage.of(*part).recursed:
        return Hierarchy(argument, _nested_nodes, 0.82)
    depths = {_depth(member) for member in values[:50]}
    if depths == {0}:
        return Hierarchy(argument, _nested_nodes, 0.2)
    # Rows that are all alike are better in a table. Anything else that nests is safe as an outline.
    uneven = len({isinstance(member, CONTAINERS) for member in values}) > 1 or max(depths) > 2
    return Hierarchy(argument, _nested_nodes, 0.7 if uneven and hinted else 0.57 if uneven else 0.5)


def _depth(value: Value, most: int = 3) -> int:
    if not (isinstance(value, CONTAINERS) and most):
        return 0
    return 1 + max((_depth(member, most - 1) for _, member in islice(members(value), 20)), default=0)


def _is_record_tree(subject: Subject, part: Part, value: Value) -> bool:
    """Whether `value` is a node with fields, or a list of them, among which are more such nodes."""
    if isinstance(value, SEQUENCES) and value and all(isinstance(member, dict) for member in value):
        return any(_is_record_tree(subject, (*part, EACH), member) for member in value[:20])
    use = subject.usage.of(*part)
    if isinstance(value, dict):
        branches = {
            key: member for key, member in value.items() if member is None or isinstance(member, CONTAINERS)
        }
        below = [
            (key, child)
            for key, branch in branches.items()
            for child in (branch if isinstance(branch, SEQUENCES) else [branch])
        ]
        named = any(isinstance(key, str) and has_word(key, "children|kids") for key in branches)
        alike = any(
            isinstance(child, dict) and len(child.keys() & value.keys()) > (0 if key in child else 1)
            for key, child in below
        )
        return (
            (use.recursed and use.has_fields)
            or named
            or (alike and any(has_word(str(key), _CHILDREN) for key in branches))
        )
    headed = (
        isinstance(value, SEQUENCES)
        and bool(value)
        and any(not isinstance(member, CONTAINERS) and member is not None for member in value)
    )
    if not (headed and use.has_fields) or use.recursed:
        return headed and use.has_fields
    # The entry may take the top node apart by itself, and leave only the branches to a recursive helper.
    twigs = [member for member in value[1:] if member is not None]
    alike = all(
        isinstance(twig, SEQUENCES) and len(twig) == len(value) and type(twig[0]) is type(value[0])
        for twig in twigs
    )
    return alike and len(value) > 2 and not isinstance(value[0], CONTAINERS) and subject.mentions(_TREE)


def _record_nodes(part: Part, value: Value, depth: int = 0, side: str = "") -> Iterator[Node]:
    """Nodes such as {"name": …, "children": […]}, [key, left, right] or ["+", 1, 2]."""
    if not isinstance(value, CONTAINERS):
        yield Node(part, depth, side + written(value, 14), {"name": value})
        return
    plain = {
        key: member
        for key, member in members(value)
        if not isinstance(member, CONTAINERS) and member is not None
    }
    if isinstance(value, SEQUENCES) and not plain:  # only a list of nodes
        for index, child in enumerate(value):
            yield from _record_nodes((*part, index), child, depth) if child is not None else ()
        return
    title = next((key for key in plain if has_word(str(key), _NAMES)), next(iter(plain), None))
    operands = (
        isinstance(value, SEQUENCES) and title == 0 and isinstance(plain[0], str) and not plain[0].isalnum()
    )
    branches = [(key, member) for key, member in members(value) if key not in plain or (operands and key)]
    if isinstance(value, dict):  # a list of plain values, such as tags, is a field
        plain |= {
            key: branch
            for key, branch in branches
            if branch
            and _depth(branch) == 1
            and not isinstance(branch, dict)
            and not has_word(str(key), _CHILDREN)
        }
        branches = [(key, branch) for key, branch in branches if key not in plain]
    names = {"name": plain.get(title), VALUE: value}
    fields = {key: member for key, member in plain.items() if key != title and not operands}
    yield Node(part, depth, side + (written(plain[title], 14) if plain else "•"), names, fields)
    sided = len(branches) == 2 and not operands and (isinstance(value, SEQUENCES) or "left" in value)
    for number, (key, child) in enumerate(branches):
        letter = (str(key)[0].upper() if isinstance(value, dict) else "LR"[number]) + " " if sided else ""
        yield from _record_nodes((*part, key), child, depth + 1, letter) if child is not None else ()


def _nested_nodes(part: Part, value: Value, keys: tuple[Value, ...] = ()) -> Iterator[Node]:
    """Any lists and dicts, member by member."""
    for key, member in members(value) if isinstance(value, CONTAINERS) else ():
        lead = f"{brief(key)}: " if isinstance(value, dict) else ""
        path = [*keys, key]
        names = {"key": key} if isinstance(value, dict) else {}
        names |= {"keys": path, "dotted": ".".join(map(str, path)), "path": "/".join(map(str, path))}
        if isinstance(member, CONTAINERS) and member:
            yield Node(
                (*part, key), len(keys), lead[:-2] or ("{…}" if isinstance(member, dict) else "[…]"), names
            )
            yield from _nested_nodes((*part, key), member, tuple(path))
        else:
            yield Node((*part, key), len(keys), lead + written(member, 16), {VALUE: member, **names})


def _parents(value: Value) -> dict[Value, Value] | None:
    """Each node's parent: from a dict or list of them, or from rows with an id and a parent."""
    found = {}
    for key, member in members(value) if isinstance(value, CONTAINERS) else ():
        if isinstance(member, dict):
            link = next((inner for inner in member if has_word(str(inner), _PARENTS)), None)
            own = key if isinstance(value, dict) else member.get("id", member.get("name"))
            if link is None:
                return None
            key, member = own, member[link]
        if not is_name(key) or key in found or not (member is None or is_name(member)):
            return None
        found[key] = member
    return found


def _parents_from_children(value: Value) -> dict[Value, Value] | None:
    if not (
        isinstance(value, dict)
        and all(
            isinstance(children, SEQUENCES) and all(map(is_name, children)) for children in value.values()
        )
    ):
        return None
    parents = {child: parent for parent, children in value.items() for child in children}
    return dict.fromkeys(value) | parents if len(parents) == sum(map(len, value.values())) else None


def _outline(parents: Mapping[Value, Value]) -> Iterator[tuple[Value, int]]:
    """Each node with its depth, depth first. One in a cycle is never reached."""
    children = defaultdict(list)
    for node, parent in parents.items():
        children[None if parent in (node, -1, "") else parent].append(node)
    unlisted = [child for child in children if child is not None and child not in parents]
    waiting = [(node, 0) for node in reversed([*children[None], *unlisted])]
    while waiting:
        node, depth = waiting.pop()
        yield node, depth
        waiting += [(child, depth + 1) for child in reversed(children[node])]


def _is_forest(parents: Mapping[Value, Value]) -> bool:
    return parents.keys() <= {node for node, _ in _outline(parents)}


def _parent_nodes(part: Part, value: Value) -> Iterator[Node]:
    parents = _parents(value) or {}
    keys = dict(zip(parents, (key for key, _ in members(value)), strict=False)) if parents else {}
    for node, depth in _outline(parents):
        row = value[keys[node]] if node in keys else None
        fields = (
            {key: cell for key, cell in row.items() if cell != node and not has_word(str(key), _PARENTS)}
            if isinstance(row, dict)
            else {}
        )
        names = (
            {"name": node, INDEX: keys[node]}
            if node in keys and isinstance(value, SEQUENCES)
            else {"name": node}
        )
        yield Node((*part, keys.get(node, (node,))), depth, brief(node), names, fields)


def _child_map_nodes(part: Part, value: Value) -> Iterator[Node]:
    for node, depth in _outline(_parents_from_children(value) or {}):
        yield Node((*part, node), depth, brief(node), {"name": node})


def _path_nodes(part: Part, value: Value) -> Iterator[Node]:
    """From a list of paths, or a dict with paths for keys. A folder that is only implied has no real part."""
    parents: dict[Value, Value] = {}
    keys: dict[Value, Hashable] = {}
    for key, member in members(value) if isinstance(value, CONTAINERS) else ():
        path = str(key if isinstance(value, dict) else member)
        ends = [index for index, char in enumerate(path[:-1]) if char == "/" and index]
        above = [None, *(path[:end] for end in ends)]
        parents |= dict(zip([*above[1:], path], above, strict=True))
        keys.setdefault(path, key)
    for path, depth in _outline(parents):
        text = path.removeprefix(f"{parents[path]}/") + ("" if path in keys else "/")
        if isinstance(value, dict) and path in keys:
            text += f": {written(value[path], 10)}"
        yield Node((*part, keys.get(path, (path,))), depth, brief(text, 26), {"name": path})


class TreePicture(RowPicture):
    """One or two trees, a line for each node, with the nodes' other fields in columns."""

    noun = "node"

    def __init__(self, subject: Subject, trees: Sequence[Hierarchy]) -> None:
        self._trees = trees
        super().__init__(subject, trees[0].argument.part)
        nodes = self._nodes(subject)[:MOST_ROWS]
        keys = list(dict.fromkeys(key for node in nodes for key in node.fields))[:_MOST_COLUMNS]
        boxes = [
            (node.depth * _INDENT, -row - 1, node.depth * _INDENT + len(node.text) + 1, -row)
            for row, node in enumerate(nodes)
        ]
        marks = list(self._node_marks(nodes, boxes))
        right = max((box[2] for box in boxes), default=8) + 0.5
        for key in keys:
            texts = {
                row: written(node.fields[key], 10) for row, node in enumerate(nodes) if key in node.fields
            }
            title = (
                key
                if isinstance(key, str)
                else subject.field_names(self.part, len(keys) + 3)[key]
                if key in (1, 2, 3)
                else ""
            )
            width = max(min(len(title), 8), *map(len, texts.values())) + 1
            marks.append(words((right, 0, right + width, 1), title, Role.MUTED))
            for row, text in texts.items():
                box, part = (right, -row - 1, right + width, -row), (*nodes[row].part, key)
                marks += [tint(box, Role.MUTED, 0.1, f"{text}\n{name_of(part)}", part), words(box, text)]
            right += width
        if not nodes:
            marks.append(Text((0, -0.5), "empty", 0, ink=Role.MUTED))
        self.legend = "a line for each node, under its parent"
        self.set_scene(
            marks, boxes, (0, -max(len(nodes), 1), right, 1), [tree.argument.part for tree in trees]
        )

    def _nodes(self, subject: Subject) -> list[Node]:
        if len(self._trees) == 1:
            return self._trees[0].nodes(subject)
        return [
            node
            for tree in self._trees
            for node in (
                Node(tree.argument.part, 0, tree.argument.name, {}),
                *(node._replace(depth=node.depth + 1) for node in tree.nodes(subject)),
            )
        ]

    def items_of(self, subject: Subject) -> Sequence[Item]:
        return [
            Item(node.part, node.text.removeprefix("L ").removeprefix("R "), node.names)
            for node in self._nodes(subject)
        ]

    def _node_marks(self, nodes: Sequence[Node], boxes: Sequence[Bounds]) -> Iterator[Mark]:
        latest: dict[int, int] = {}  # the last row at each depth
        for row, (node, box) in enumerate(zip(nodes, boxes, strict=True)):
            latest[node.depth] = row
            if node.depth:
                x = box[0] - _INDENT + 0.7
                yield Line(
                    [(x, -latest[node.depth - 1] - 1), (x, -row - 0.5), (box[0], -row - 0.5)],
                    1,
                    ink=Role.MUTED,
                )
            real = not isinstance(node.part[-1], tuple)
            hover = (
                f"{show(value_at(self.subject.call, node.part), 200)}\n{name_of(node.part)}"
                if real
                else node.text
            )
            yield tint(box, Role.ACCENT, 0.14 if real else 0.05, hover, node.part if real else None)
            yield words(box, node.text)
