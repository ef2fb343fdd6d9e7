"""Reads a contract's English for what it says about inputs. Nothing read counts if a fixture breaks it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

_LONGEST = 5000
_SPELT = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBER = r"(?<![\w.])(-?\d{1,15}(?:\.\d+)?)(?![\w^*])"
# Each pattern, with the relation in which each of its numbers puts the value.
_LIMITS = (
    (rf"(?:from|between|in|within|range) {_NUMBER} ?(?:to|and|through|-) ?{_NUMBER}", (">=", "<=")),
    (r"(-?\d{1,15}) ?\.\. ?(-?\d{1,15})", (">=", "<=")),
    (rf"\[{_NUMBER}, ?{_NUMBER}\]", (">=", "<=")),
    (rf"\[{_NUMBER}, ?{_NUMBER}\)", (">=", "<")),
    (rf"(?:>=|at least) ?{_NUMBER}", (">=",)),
    (rf"{_NUMBER} (?:or more|<=)", (">=",)),
    (rf"(?:>|greater than) ?{_NUMBER}", (">",)),
    (rf"{_NUMBER} <(?!=)", (">",)),
    (rf"(?:<=|at most|up to|no more than) ?{_NUMBER}", ("<=",)),
    (rf"(?:<|less than) ?{_NUMBER}", ("<",)),
    (rf"exactly {_NUMBER}", ("==",)),
)
_LIMITING_WORDS = (
    (r"\bnon-?negative\b", ">=", 0),
    (r"(?<![\w-])positive\b", ">", 0),
)
# After a number, any other word says what is being counted, as in "3 vertices".
_COUNTED_NOUN = re.compile(r" (?!(and|or|to|in|is|are|with|inclusive|for|degrees|percent)\b)[a-z]{2}")
_ABOUT_ANSWER = re.compile(r"\b(returns?|outputs?)\b")
_CONDITION = re.compile(r"\b(if|when|unless|otherwise|else)\b")
_NEAR = 25  # characters


@dataclass(frozen=True)
class Limit:
    """Such as "`seats` >= 1", or "at least 3 vertices"."""

    subject: str  # a name, in the form that `words_of` gives
    relation: str
    bound: float
    counts_items: bool


def words_of(text: str) -> set[str]:
    """The words of a name or a sentence, in lower case and the singular, less articles and indices."""
    return {_singular(word) for word in re.findall(r"[a-z]+", text.lower())} - {"a", "i", "j"}


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 2 else word


class Contract:
    """A case's contract, in lower case, with "three" as "3"."""

    def __init__(self, text: str = "") -> None:
        text = " ".join(text.lower().split())[:_LONGEST].replace("≥", ">=").replace("≤", "<=")
        self._text = re.sub(rf"\b({'|'.join(_SPELT)})\b", lambda word: str(_SPELT.index(word[0])), text)
        sentences = (_ABOUT_ANSWER.split(sentence)[0] for sentence in re.split(r"(?<!\.)\. ", self._text))
        self._about_input = [sentence for sentence in sentences if sentence]
        self._clauses = [clause for sentence in self._about_input for clause in sentence.split("; ")]

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._text))

    def says(self, pattern: str, about: Collection[str] | None = None) -> bool:
        """Whether a clause on the input matches `pattern`, and has one of the words `about`, if given."""
        clauses = (clause for clause in self._clauses if re.search(pattern, clause))
        return any(about is None or words_of(clause).intersection(about) for clause in clauses)

    def relation_between(self, low: Collection[str], high: Collection[str]) -> str:
        """The sign < or <=, where the contract puts it between one of the words `low` and one of `high`."""
        for one, relation, other in re.findall(
            r"(?=\b([a-z]+) ?(<=?) ?([a-z]+))", " ".join(self._about_input)
        ):
            if _singular(one) in low and _singular(other) in high:
                return str(relation)
        return ""

    def field_names(self, width: int) -> Iterator[list[str]]:
        """Each list of so many names, as in "rows [party, votes]"."""
        for listed in re.findall(r"[\[(](\w+(?:, \w+)+)[\])]", " ".join(self._about_input)):
            if len(names := listed.split(", ")) == width:
                yield names

    def limits(self, names: Collection[str]) -> Iterator[Limit]:
        """Each with the nearest of `names` as its subject. A limit in a condition is no limit on inputs."""
        for clause in (_CONDITION.split(clause)[0] for clause in self._clauses):
            named = [word for word in re.finditer(r"[a-z]+", clause) if _singular(word[0]) in names]
            for pattern, relations in _LIMITS:
                for found in re.finditer(pattern, clause):
                    leads = found[0].endswith(("<", "<="))
                    counts = not leads and bool(_COUNTED_NOUN.match(clause, found.end()))
                    for subject in _subjects(found, named, after=leads, both=counts):
                        for relation, bound in zip(relations, found.groups(), strict=True):
                            yield Limit(subject, relation, float(bound), counts)
            for pattern, relation, bound in _LIMITING_WORDS:
                for found in re.finditer(pattern, clause):
                    for subject in _subjects(found, named, after=True, both=False):
                        yield Limit(subject, relation, bound, False)
        # A unit holds wherever it is named, also in a condition.
        for pair in re.findall(r"(?=\b([a-z]+) (?:is a |in )?percent(?:age)? ?([a-z]*))", self._text):
            for subject in [word for word in map(_singular, pair) if word in names][:1]:
                yield Limit(subject, "<=", 100, False)


def _subjects(limit: re.Match[str], named: list[re.Match[str]], *, after: bool, both: bool) -> list[str]:
    """The name just before `limit`, or that just after it, with the other side to fall back on."""
    before = [_singular(word[0]) for word in named if word.end() <= limit.start()][-1:]
    following = [_singular(word[0]) for word in named if 0 <= word.start() - limit.end() < _NEAR][:1]
    if both:
        return before + following
    return (following or before) if after else (before or following)
