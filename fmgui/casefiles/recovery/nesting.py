"""Guesses how a program that lost its indentation was nested, from what its statements say."""

import heapq
import keyword
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fmgui.casefiles.recovery.scan import ScannedCode

# The open blocks, outermost first, each as the number of the statement that heads it.
Blocks = tuple[int, ...]
# For each statement and the blocks that are open before it: cost, depth, and the blocks open after it.
Nesting = list[dict[Blocks, list[tuple[float, int, Blocks]]]]

_AGAINST_SIBLING = 8.0
_DEEPEST = 20
_MOST_STATES = 8000

_KINDS = {
    **dict.fromkeys(("for", "while"), "loop"),
    **dict.fromkeys(("if", "elif", "case"), "if"),
    **dict.fromkeys(("else", "except", "finally"), "else"),
    **{word: word for word in ("def", "class", "try", "with", "match")},
}
_FOLLOWS = {
    "elif": {"if", "elif"},
    "else": {"if", "elif", "for", "while", "except"},
    "except": {"try", "except"},
    "finally": {"try", "except", "else"},
}
_EXITS = {"return", "raise", "break", "continue"}
_WORD = re.compile(r"(?:async +)?(@|\w+)")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_BINDERS = re.compile(r"\bfor\b(.{1,80}?)\bin\b|\bas +(\w+)|\blambda\b([^:]*)|(\w+) *:=")
_TARGETS = re.compile(r"(?:^|; *)((?:[\w, *()]|\[(?<!\w\[)[\w, *]*\])+)=(?!=)")
_KEYWORD_ARGUMENT = re.compile(r"(?<=[(,]) *\w+=(?!=)")
_HARNESS = re.compile(
    r"def (?:check|solve)\(|check\(|(?:fixtures|observations|N) *=|print\(json|raise SystemExit"
    r"|for .* in fixtures|if __name__"
)

# How far each clue speaks against a depth, in log-odds; one that is not listed says nothing. They were
# fitted to the standard library's and networkx's code, and only order the search: the hash decides.
_WEIGHTS: dict[str, float] = {
    "block in class": 1.0,
    "block in def": -1.0,
    "block in module": 2.0,
    "block in try": -1.0,
    "calls its own function": 4.0,
    "closes a while that cannot end": 2.5,
    "closes branch on an unused name": 1.0,
    "closes branch whose locals are read later": 2.0,
    "closes branch whose names are read later": 2.5,
    "closes class": 2.5,
    "closes class on an unused name": 0.5,
    "closes def whose locals are read later": 3.0,
    "closes def whose names are read later": 2.0,
    "closes if": 0.5,
    "closes loop": -1.0,
    "closes loop whose locals are read later": 3.0,
    "closes loop whose names are read later": 4.0,
    "definition in def": -1.0,
    "else after else": 0.5,
    "else after loop": 1.5,
    "else after try": -1.0,
    "exit in class": 1.0,
    "exit in def": -1.5,
    "exit in loop": 3.0,
    "exit in module": 1.0,
    "exit in try": -0.5,
    "harness in a block": 9.5,
    "leaves after a blank line": -2.0,
    "like the block before": -0.5,
    "method in class": -4.5,
    "method in def": 0.5,
    "reads from the branch that it closes": 0.5,
    "reads from the def that it closes": 2.0,
    "reads from the loop that it closes": 1.5,
    "second line of def": -1.0,
    "second line of loop": -0.5,
    "statement in class": 1.0,
    "statement in module": 3.0,
    "stays after pass": 3.0,
    "tests the same as the block before": -0.5,
    "unreachable": 6.0,
}


def as_indented(scan: ScannedCode) -> Nesting:
    """The one nesting that the text has. Moving a line to another block would be a real edit."""
    return [{(): [(0.0, statement.depth, ())]} for statement in scan.statements]


def guessed(scan: ScannedCode, known: Mapping[int, int], beam: int) -> Nesting:
    """The `beam` likeliest nestings, or none. `known` holds the statements' depths in a sibling stage."""
    clues = _Clues(scan)
    beam = max(4, min(beam, _MOST_STATES // len(scan.statements)))
    nesting: Nesting = []
    reached: dict[Blocks, float] = {(): 0.0}
    for number, facts in enumerate(clues.facts):
        nesting.append({})
        following: dict[Blocks, float] = {}
        for blocks, so_far in heapq.nsmallest(beam, reached.items(), key=lambda item: item[1]):
            choices = nesting[number][blocks] = []
            for depth, cost in _costs(clues, scan, number, blocks, known.get(number)).items():
                after = (*blocks[:depth], number) if facts.kind else blocks[:depth]
                choices.append((cost, depth, after))
                following[after] = min(so_far + cost, following.get(after, math.inf))
        reached = following
    return _relative_to_best(nesting, dict.fromkeys(reached, 0.0))


def _costs(
    clues: "_Clues", scan: ScannedCode, number: int, blocks: Blocks, known: int | None
) -> dict[int, float]:
    """Negative log-odds, so that they add up along a program."""
    depths = [depth for depth in clues.depths(number, blocks) if depth < _DEEPEST]
    if scan.head(number).indent:
        depths = [depth for depth in depths if depth]
    if len(depths) < 2:
        return dict.fromkeys(depths, 0.0)
    weights = {
        depth: sum(_WEIGHTS.get(clue, 0.0) for clue in clues.against(number, blocks, depth))
        + (0.0 if known in (None, depth) else _AGAINST_SIBLING)
        for depth in depths
    }
    least = min(weights.values())
    total = math.log(sum(math.exp(least - weight) for weight in weights.values()))
    return {depth: weight - least + total for depth, weight in weights.items()}


def _relative_to_best(nesting: Nesting, to_go: dict[Blocks, float]) -> Nesting:
    """Drops dead ends, and restates each cost as what the choice adds to the best way to finish."""
    for states in reversed(nesting):
        best = {}
        for blocks, choices in states.items():
            live = [(cost + to_go[after], depth, after) for cost, depth, after in choices if after in to_go]
            if live:
                best[blocks] = min(live)[0]
                states[blocks] = [(cost - best[blocks], depth, after) for cost, depth, after in live]
        to_go = best
    return nesting if to_go else []


@dataclass
class _StatementFacts:
    """What one statement is, and which names it reads and sets."""

    word: str
    kind: str  # of the block that it heads, even on one line; empty for a simple statement
    opens: bool  # its block is on the lines that follow
    reads: set[str]
    sets: set[str]  # for a function: its parameters
    name: str  # of a function or class
    code: str
    gap: int
    read_until: int = -1  # the last statement that reads what this one sets


def _facts(code: str, gap: int) -> _StatementFacts:
    word = found[1] if (found := _WORD.match(code)) else ""
    opens = code.endswith(":")
    kind = _KINDS.get(word, "") if opens or keyword.iskeyword(word) else ""
    names = [name for name in _NAME.findall(_KEYWORD_ARGUMENT.sub("", code)) if not keyword.iskeyword(name)]
    if kind in ("def", "class") and names:
        sets = set(_NAME.findall(code)) if kind == "def" else set()
        return _StatementFacts(word, kind, opens, set(), sets - {names[0], "def"}, names[0], code, gap)
    inner = set(_NAME.findall(" ".join(" ".join(groups) for groups in _BINDERS.findall(code))))
    targets = set() if kind else set(_NAME.findall(" ".join(_TARGETS.findall(code))))
    rereads = {name for name in targets if names.count(name) > 1}
    sets = targets | (inner if word in ("for", "with", "except") else set())
    return _StatementFacts(word, kind, opens, set(names) - inner - targets | rereads, sets, "", code, gap)


class _Clues:
    """Says which depths each statement may have, and what speaks against each."""

    def __init__(self, scan: ScannedCode) -> None:
        self.facts = [_facts(one.code, scan.lines[one.start].gap) for one in scan.statements]
        self._setters: list[set[int]] = []  # for each statement, those that last set what it reads
        self._spaced = 0 < sum(bool(line.gap) for line in scan.lines) < len(scan.lines) / 2
        latest: dict[str, int] = {}
        for number, facts in enumerate(self.facts):
            self._setters.append({latest[name] for name in facts.reads if name in latest})
            for setter in self._setters[-1]:
                self.facts[setter].read_until = number
            latest.update(dict.fromkeys(facts.sets, number))
            latest.pop(facts.name, None)

    def depths(self, number: int, blocks: Blocks) -> list[int]:
        """How many of the open blocks the grammar lets the statement stay in."""
        this, last = self.facts[number], self.facts[number - 1]
        if not number or last.opens or last.word == "@":
            return [len(blocks)]
        words = [self.facts[block].word for block in blocks]
        deepest = len(blocks) - 1 if last.kind else len(blocks)
        return [depth for depth in range(deepest + 1) if _allows(this, words, depth)]

    def against(self, number: int, blocks: Blocks, depth: int) -> Iterator[str]:
        """The clues that bear on putting the statement at this depth."""
        this, last = self.facts[number], self.facts[number - 1]
        parent = self.facts[blocks[depth - 1]].kind if depth else "module"
        left = [block for block in blocks[depth:] if self.facts[block].opens]
        if this.word in _FOLLOWS:
            if this.word == "else":
                yield f"else after {self.facts[blocks[depth]].kind}"
            left = [block for block in left if block != blocks[depth]]
        else:
            yield f"{_sort(this)} in {parent}"
            if left:
                yield from self._leaving(this, self.facts[left[0]])
            else:
                yield from self._staying(this, last, parent, number - blocks[depth - 1] if depth else 0)
        if depth and _HARNESS.match(this.code):
            yield "harness in a block"
        if self._spaced and left and this.gap:
            yield "leaves after a blank line"
        for block in left:
            yield from self._closing(number, block)
        for block in blocks[:depth]:
            if self.facts[block].name in this.reads:
                yield "calls its own function"

    def _leaving(self, this: _StatementFacts, sibling: _StatementFacts) -> Iterator[str]:
        if sibling.kind == this.kind:
            yield "like the block before"
        if this.kind and this.reads & sibling.reads:
            yield "tests the same as the block before"

    def _staying(
        self, this: _StatementFacts, last: _StatementFacts, parent: str, length: int
    ) -> Iterator[str]:
        if last.word in _EXITS and not last.kind:
            yield "unreachable"
        elif last.word == "pass" and length == 2:
            yield "stays after pass"
        if length == 2 and not last.kind:
            yield f"second line of {parent}"

    def _closing(self, number: int, block: int) -> Iterator[str]:
        head, body = self.facts[block], self.facts[block + 1 : number]
        kind = head.kind if head.kind in ("loop", "def", "class") else "branch"
        yield f"closes {head.kind}"
        if head.read_until >= number:
            yield f"closes {kind} whose names are read later"
        # A name that was first set inside the block is of no sure use outside it.
        earlier = set().union(*(facts.sets for facts in self.facts[max(0, block - 30) : block]))
        fresh = [index for index in range(block + 1, number) if not self.facts[index].sets <= earlier]
        if any(self.facts[index].read_until >= number for index in fresh):
            yield f"closes {kind} whose locals are read later"
        if self._setters[number].intersection([block, *fresh]):
            yield f"reads from the {kind} that it closes"
        if body and body[-1].sets and body[-1].read_until < 0:
            yield f"closes {kind} on an unused name"
        if kind == "loop" and head.word == "while" and not head.reads & _touched(body):
            yield "closes a while that cannot end"


def _touched(body: list[_StatementFacts]) -> set[str]:
    return set().union(*(facts.sets | {facts.word} for facts in body))


def _sort(facts: _StatementFacts) -> str:
    if facts.kind == "def" or facts.word == "@":
        return "method" if facts.word == "@" or facts.sets & {"self", "cls"} else "definition"
    if facts.kind == "class" or facts.word in ("import", "from"):
        return "definition"
    return "exit" if facts.word in _EXITS else "block" if facts.kind else "statement"


def _allows(this: _StatementFacts, words: list[str], depth: int) -> bool:
    kept, sibling = words[:depth], words[depth] if depth < len(words) else ""
    if "try" in words[depth + 1 :] or (sibling == "try" and this.word not in ("except", "finally")):
        return False
    if this.word in _FOLLOWS:
        return sibling in _FOLLOWS[this.word]
    if (kept[-1:] == ["match"]) != (this.word == "case" and this.kind == "if"):
        return False
    scope = max((index for index, word in enumerate(kept) if word in ("def", "class")), default=-1)
    if re.search(r"\b(?:break|continue)\b", this.code) and this.kind != "loop":
        return "for" in kept[scope + 1 :] or "while" in kept[scope + 1 :]
    if re.search(r"\b(?:return|yield|await|nonlocal)\b", this.code) and this.kind != "def":
        return scope >= 0 and kept[scope] == "def"
    return True
