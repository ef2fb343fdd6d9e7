"""The entries of a case's history, and where the case stands given them.

The entries' fields are the stored format, which may only grow.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from fmgui.model.case import Origin
from fmgui.model.evidence import Evidence
from fmgui.model.notes import Note
from fmgui.model.prose import counted


class ReviewState(StrEnum):
    """Where a case stands, given all its sign-offs."""

    UNSIGNED = "unsigned"
    ACCEPTED = "accepted"
    CHANGES = "changes"
    REJECTED = "rejected"
    DISPUTED = "disputed"
    LOOK_AGAIN = "look again"  # whoever accepted had used the work of all who asked for changes
    STALE = "stale"

    @property
    def code(self) -> str:
        """Its name in JSON and CSV."""
        return ReviewState.DISPUTED if self is ReviewState.LOOK_AGAIN else self

    @property
    def caption(self) -> str:
        captions = {"changes": "Changes requested", "look again": "Changes taken"}
        return captions.get(self, self.capitalize())

    @property
    def symbol(self) -> str:
        return dict(zip(ReviewState, "○✓✎✗≠↩↻", strict=True))[self]

    @property
    def tone(self) -> str:
        """The name of its colour, in the window and in reports."""
        return {"unsigned": "muted", "accepted": "good", "rejected": "bad"}.get(self, "warn")


class Decision(StrEnum):
    """A reviewer's verdict, as against the `Verdict` that running a case gives."""

    ACCEPT = "accept"
    CHANGES = "changes"
    REJECT = "reject"

    @property
    def state(self) -> ReviewState:
        states = {"accept": ReviewState.ACCEPTED, "reject": ReviewState.REJECTED}
        return states.get(self, ReviewState.CHANGES)


def person(name: str) -> str:
    """Equal for names that differ only in capitals or spacing, so that nobody disputes their own verdict."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class HistoryEntry:
    """What every entry in a case's history has: who made it, when, and about which content."""

    case: str
    title: str
    fingerprint: str
    reviewer: str
    note: str
    time: str  # UTC, by the signer's clock
    clock: int  # orders the history: milliseconds, but past every entry that the signer's store held
    uid: str = field(default="", kw_only=True)  # the case's

    @property
    def when(self) -> str:
        return f"{self.time[:10]} {self.time[11:16]} UTC"

    @property
    def caption(self) -> str:
        """What it does, in a few words."""
        raise NotImplementedError

    @property
    def symbol(self) -> str:
        return "–"

    @property
    def tone(self) -> str:
        return "muted"

    @property
    def remarks(self) -> list[str]:
        """Its note, unless that is blank."""
        return [self.note.strip()] if self.note.strip() else []

    def is_by(self, reviewer: str) -> bool:
        return person(self.reviewer) == person(reviewer)


@dataclass(frozen=True)
class Vote(HistoryEntry):
    """The part of a sign-off that decides where a case stands."""

    verdict: Decision
    # The clocks of the sign-offs whose attached work the reviewer was using.
    used: tuple[int, ...] = field(default=(), kw_only=True)

    @property
    def caption(self) -> str:
        return self.verdict.state.caption

    @property
    def symbol(self) -> str:
        return self.verdict.state.symbol

    @property
    def tone(self) -> str:
        return self.verdict.state.tone


@dataclass(frozen=True)
class Review(Vote):
    """A sign-off: one reviewer's verdict on one content of one case, with its evidence."""

    notes: tuple[Note, ...]
    evidence: Evidence
    content: Mapping[str, str]  # what the fingerprint is of, by part
    # Attached for the case's author: fixtures, each a line of JSON, and the code of a repair.
    proposed: tuple[str, ...] = ()
    repair: str = ""
    # The whole case, which has more than `content`: as `fmgui export` writes it, and what a folder adds.
    record: str = ""
    fixtures: tuple[str, ...] = ()  # in their order, each a line of JSON
    requires: tuple[str, ...] = ()

    @property
    def attached(self) -> str:
        """What is attached, in a few words, or nothing."""
        parts = [counted(len(self.proposed), "fixture")] if self.proposed else []
        if self.repair:
            unproven = any(
                stage.is_unproven and stage.origin is Origin.LOCAL for stage in self.evidence.stages
            )
            fails = " that fails" if self.evidence.local_repair_passes is False else ""
            parts.append(("an unproven suggested repair" if unproven else "a repair") + fails)
        return " and ".join(parts)

    @property
    def has_unattached_repair(self) -> bool:
        """Before version 3, the evidence held the reviewer's repair whether they attached it or not."""
        return bool(self.evidence.local_repair and not self.repair)


@dataclass(frozen=True)
class Dismissal(HistoryEntry):
    """Dismisses findings of one code, or sets one verdict aside, for one content. Its note is the reason."""

    finding: str = ""  # the findings' code
    verdict_of: str = ""  # a reviewer
    verdict_clock: int = 0  # which of their verdicts, so that one which was never seen is not set aside
    undo: bool = False  # takes an earlier dismissal back
    keys: tuple[str, ...] = ()  # of the findings that were there to be seen; none before version 3
    content: Mapping[str, str] = field(default_factory=dict)  # as in a Review; none before version 3

    @property
    def caption(self) -> str:
        if self.finding:
            return f"Finding {self.finding} {'restored' if self.undo else 'dismissed'}"
        return f"Verdict of {self.verdict_of} {'restored' if self.undo else 'dismissed'}"


@dataclass(frozen=True)
class Reply(HistoryEntry):
    """An answer to a sign-off's note. It has that sign-off's case and fingerprint."""

    note_of: str  # a reviewer
    note_clock: int  # which of their sign-offs
    note_index: int  # among its notes
    done: bool  # how it leaves the note

    @property
    def caption(self) -> str:
        return "Answered" if self.note.strip() else "Marked done" if self.done else "Reopened"


@dataclass(frozen=True)
class Discussion:
    """One note of a sign-off, and the replies to it."""

    review: Review
    index: int
    replies: tuple[Reply, ...] = ()  # oldest first

    @property
    def note(self) -> Note:
        return self.review.notes[self.index]

    @property
    def is_done(self) -> bool:
        return bool(self.replies) and self.replies[-1].done

    @property
    def reply_lines(self) -> list[str]:
        """Such as "Marked done by reviewer-b: It is fixed."."""
        lines, was_done = [], False
        for reply in self.replies:
            deed = "Answered" if reply.done == was_done else "Marked done" if reply.done else "Reopened"
            lines.append(": ".join([f"{deed} by {reply.reviewer}", *reply.remarks]))
            was_done = reply.done
        return lines


@dataclass(frozen=True)
class Standing:
    """A case's review state, with the history that leads to it."""

    state: ReviewState = ReviewState.UNSIGNED
    fingerprint: str = ""  # of the content that the state is about
    history: tuple[HistoryEntry, ...] = ()  # sign-offs and dismissals, oldest first
    replies: tuple[Reply, ...] = ()
    counted: tuple[Vote, ...] = ()  # each reviewer's latest verdict on this content, unless it is set aside
    set_aside: tuple[Vote, ...] = ()
    dismissals: tuple[Dismissal, ...] = ()  # those that are in force
    dismissed: Mapping[str, Dismissal] = field(default_factory=dict)  # findings, by their keys
    taken: tuple[tuple[Vote, Vote], ...] = ()  # a request for changes, and an acceptance that used its work
    content: Mapping[str, str] = field(default_factory=dict)  # empty where only the fingerprint is known

    @property
    def reviews(self) -> list[Review]:
        return [entry for entry in self.history if isinstance(entry, Review)]

    @property
    def dismissed_codes(self) -> list[str]:
        return list(dict.fromkeys(dismissal.finding for dismissal in self.dismissed.values()))

    @property
    def discussions(self) -> list[Discussion]:
        """Every note on a fixture or a line, oldest first. A note stays open when the case changes."""
        return [discussion for review in self.reviews for discussion in self.discussions_of(review)]

    @property
    def open_notes(self) -> int:
        return sum(not discussion.is_done for discussion in self.discussions)

    @property
    def look_again(self) -> str:
        """Sentences that say whose changes were taken, or nothing."""
        return " ".join(
            f"{acceptance.reviewer} used the work that {request.reviewer} attached, and accepted. "
            f"{request.reviewer}, please look again."
            for request, acceptance in self.taken
        )

    def latest_attached(self, reviewer: str | None = None) -> Review | None:
        """The last sign-off that has work attached. One on this content goes before any other."""
        offers = [
            review for review in self.reviews if review.attached and review.is_by(reviewer or review.reviewer)
        ]
        return max(reversed(offers), key=lambda review: review.fingerprint == self.fingerprint, default=None)

    def discussions_of(self, review: Review) -> list[Discussion]:
        own = [
            reply
            for reply in self.replies
            if reply.note_clock == review.clock and review.is_by(reply.note_of)
        ]
        return [
            Discussion(review, index, tuple(reply for reply in own if reply.note_index == index))
            for index in range(len(review.notes))
        ]

    def remarks_of(self, entry: HistoryEntry) -> list[str]:
        """All that its reviewer wrote, a text for each note, and after each note its replies."""
        remarks = entry.remarks
        for discussion in self.discussions_of(entry) if isinstance(entry, Review) else ():
            remarks += [f"On {discussion.note.anchor}: {discussion.note.text}", *discussion.reply_lines]
        return remarks

    @property
    def acceptances(self) -> int:
        return len([vote for vote in self.counted if vote.verdict is Decision.ACCEPT])

    def is_approved(self, approvals: int) -> bool:
        """Whether that many reviewers accept it, and no verdict that counts says otherwise."""
        return self.state is ReviewState.ACCEPTED and self.acceptances >= approvals

    def needs(self, reviewer: str, approvals: int | None) -> bool:
        """Whether the case waits for this reviewer. With no number of `approvals`, it waits for everyone."""
        if not any(isinstance(entry, Vote) and entry.is_by(reviewer) for entry in self.history):
            return approvals is None or len(self.counted) < approvals or self.state is ReviewState.DISPUTED
        own = next((vote for vote in self.counted if vote.is_by(reviewer)), None)
        if own is None:  # it went stale, or was set aside
            return True
        answers: list[HistoryEntry] = [vote for vote in self.counted if vote.verdict is not own.verdict]
        if own.verdict is not Decision.ACCEPT:
            answers += self.dismissed.values()
            answers += [reply for reply in self.replies if own.is_by(reply.note_of)]
        return any(answer.clock > own.clock and not answer.is_by(reviewer) for answer in answers)

    def status_of(self, entry: HistoryEntry) -> str:
        """One of "current", "superseded", "dismissed" and "stale"."""
        if entry.fingerprint != self.fingerprint:
            return "stale"
        if entry in self.set_aside:
            return "dismissed"
        if isinstance(entry, Dismissal) and entry.undo:
            return "current"
        return "current" if entry in (*self.counted, *self.dismissals) else "superseded"
