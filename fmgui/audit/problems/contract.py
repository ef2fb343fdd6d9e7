"""What a contract's words say about a known problem, and about the size of its numbers.

Words never decide whether an oracle applies. They only let it overrule a case that agrees with itself.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fmgui.inputs import largest_number
from fmgui.model.case import Case
from fmgui.model.fixture import Call

_LONGEST = 5000
_EXCEPTION = r"\b(unless|except|instead|treated as)"
_DISMISSAL = r"\b(no|not|never|without|nor|ignored?|irrelevant|unused)\b|n't"
_LIMIT = (
    r"\b(at most|up to|exceeds?|than|between|below|under|within|range|bounded|fits?)\b"
    r"|[<≤±]|\d ?\.\.|\[-|\d to \d|-bit"
)
_ANY_NUMBER = r"integers?|numbers?(?! of)|values?|magnitudes?|[xy]"
_NUMBER = r"(\d+) ?(?:\^|\*\*) ?(\d{1,2})\b|(\d+)e(\d{1,2})\b|(\d{1,3})-bit|(\d[\d,_]{0,30})( million)?"
# After a number, any other word says what is being counted, as in "50 vertices".
_NO_NOUN = r"and|or|to|in|inclusive|so|million|(un)?signed"


def describes(contract: str, words: str, look_alike_words: str) -> bool:
    """Whether `contract` has a problem's `words`, with no exception to them and no look-alike's word."""
    text = " ".join(contract.split())[:_LONGEST]
    excepted = any(_has(words, each) and _has(_EXCEPTION, each) for each in _sentences(text))
    clauses = (clause for clause in re.split(r"[.,;:] ", text) if not _has(_DISMISSAL, clause))
    return _has(words, text) and not excepted and not any(_has(look_alike_words, each) for each in clauses)


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.I) is not None


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<!\.)[.;]\s", text)


@dataclass(frozen=True)
class NumberBound:
    """How large a contract lets the numbers of an input be."""

    limit: int | None = None
    vague: bool = False  # it limits them, but we cannot tell how far

    def allows(self, call: Call) -> bool:
        return self.limit is None or largest_number(call) < self.limit


def stated_bound(case: Case, calls: Sequence[Call], number_words: str) -> NumberBound:
    """The limit in a sentence about the numbers themselves, and not about how many things there are."""
    names = rf"\b({number_words}|{_ANY_NUMBER})\b"
    counting = rf"\d[\d,_^*]* (?!({_NO_NOUN})\b|{names})[a-z]"
    limits = [
        number
        for text in _sentences(f"{case.contract}. {case.limitations}")
        if _has(_LIMIT, text) and _has(names, text)
        for number in _numbers(re.sub(counting, "", text, flags=re.I))
    ]
    # A number below those of the fixtures limits something else.
    least = max(map(largest_number, calls), default=0)
    if usable := [number for number in limits if number >= least]:
        return NumberBound(min(usable))
    vague = _has(rf"\b(small|modest|limited|bounded)\b[^.]*({names}|domain|grid)", case.contract)
    return NumberBound(vague=vague or bool(limits))


def _numbers(text: str) -> Iterator[int]:
    for base, power, digits, exponent, bits, plain, million in re.findall(_NUMBER, text):
        if base:
            yield int(base[:30]) ** int(power)
        elif digits:
            yield int(digits[:30]) * 10 ** int(exponent)
        elif bits:
            yield 2 ** max(int(bits) - 1, 0)
        elif (number := int(re.sub(r"\D", "", plain)) * (10**6 if million else 1)) > 2:
            yield number
