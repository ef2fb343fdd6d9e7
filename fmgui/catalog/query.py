"""What to list and in which order, and the marks of a case by which that is decided."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property

from fmgui.catalog.entry import Entry
from fmgui.model.findings import Severity
from fmgui.model.review import ReviewState

NOT_AUDITED = "not audited"
ERROR_OR_WARNING = "error or warning"

_REVIEW_TONES = "good", "muted", "bad", "warn"  # the last are the states that wait for someone


class Order(Enum):
    """What the cases are sorted by. The orders by marks put the worst first, and equals are by id."""

    ID = auto()
    TITLE = auto()
    CATEGORY = auto()
    WORST = auto()  # by result, then by findings
    FINDINGS = auto()
    REVIEW = auto()


class Verified(Enum):
    """What is known of whether a case holds. Each value is its caption."""

    HOLDS = "Reproduces"
    FAILS = "Does not reproduce"
    NOT_YET = "Not checked"


@dataclass(frozen=True, eq=False)
class CaseMarks:
    """How a case stands. Cases that stand alike share one object, so a filter tests each just once."""

    verified: Verified = Verified.NOT_YET
    review: ReviewState = ReviewState.UNSIGNED
    needs_me: bool = True
    findings: tuple[tuple[Severity, str], ...] | None = None  # with their codes; None if it is not audited

    @staticmethod
    @cache
    def shared(verified: Verified, review: ReviewState, needs_me: bool, findings: str | None) -> "CaseMarks":
        """`findings` is as a StoredResult has them."""
        pairs = (finding.split(":", 1) for finding in (findings or "").split())
        kept = tuple((Severity(severity), code) for severity, code in pairs)
        return CaseMarks(verified, review, needs_me, None if findings is None else kept)

    @cached_property
    def severities(self) -> Counter[Severity]:
        return Counter(severity for severity, _ in self.findings or ())

    def badness(self, order: Order) -> tuple[int, ...]:
        """The greater comes first. It is empty for an order that marks have no part in."""
        findings = self.severities[Severity.ERROR], self.severities[Severity.WARNING]
        match order:
            case Order.WORST:
                return self.verified is Verified.FAILS, *findings
            case Order.FINDINGS:
                return findings
            case Order.REVIEW:
                return _REVIEW_TONES.index(self.review.tone), list(ReviewState).index(self.review)
        return ()

    def has_finding(self, wanted: str) -> bool:
        """`wanted` is a code, ERROR_OR_WARNING or NOT_AUDITED."""
        if self.findings is None:
            return wanted == NOT_AUDITED
        if wanted == ERROR_OR_WARNING:
            return any(self.badness(Order.FINDINGS))
        return any(code == wanted for _, code in self.findings)


@dataclass(frozen=True)
class CaseFilter:
    """The conditions that a listed case must meet. None sets no condition."""

    needs_me: bool | None = None
    verified: Verified | None = None
    finding: str | None = None  # a code, ERROR_OR_WARNING or NOT_AUDITED
    category: str | None = None
    siblings_of: Entry | None = None

    def admits(self, marks: CaseMarks) -> bool:
        return (
            self.needs_me in (None, marks.needs_me)
            and self.verified in (None, marks.verified)
            and (self.finding is None or marks.has_finding(self.finding))
        )


MY_QUEUE = CaseFilter(needs_me=True)


@dataclass(frozen=True)
class Query:
    """A search, a filter and an order."""

    text: str = ""
    only: CaseFilter = CaseFilter()
    order: Order = Order.WORST
    reverse: bool = False

    @property
    def may_hide_queue(self) -> bool:
        """Whether a case that needs the reviewer may be left out."""
        return bool(self.text.strip()) or self.only not in (CaseFilter(), MY_QUEUE)
