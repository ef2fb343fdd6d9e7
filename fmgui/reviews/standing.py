"""Where a case stands: which of its sign-offs and dismissals count."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fmgui.casefiles.reviewed.content import Content, fingerprint_of
from fmgui.model.review import Decision, Dismissal, HistoryEntry, Reply, ReviewState, Standing, Vote, person
from fmgui.reviews.changes import Change, describe_changes


def standing_of(entries: Sequence[HistoryEntry], content: Content) -> Standing:
    """`entries` are oldest first. Only those on exactly this content count."""
    return replace(standing_at(entries, fingerprint_of(content)), content=content)


def standing_at(entries: Sequence[HistoryEntry], fingerprint: str) -> Standing:
    """Like `standing_of`, where only the content's fingerprint is at hand."""
    all_votes = [entry for entry in entries if isinstance(entry, Vote)]
    votes = _latest(vote for vote in all_votes if vote.fingerprint == fingerprint)
    dismissals = [
        entry for entry in entries if isinstance(entry, Dismissal) and entry.fingerprint == fingerprint
    ]
    dismissed, verdicts_aside = _findings_dismissed(dismissals), _verdicts_set_aside(dismissals)
    set_aside = [vote for name, vote in votes.items() if (name, vote.clock) in verdicts_aside]
    counted = [vote for vote in votes.values() if vote not in set_aside]
    last_words = [vote for vote in (_latest(all_votes) | votes).values() if vote not in set_aside]
    taken = _changes_taken(last_words, counted)
    if counted:
        state = _state_of(counted, taken)
    else:
        state = ReviewState.STALE if all_votes and not votes else ReviewState.UNSIGNED
    in_force = [*dismissed.values(), *verdicts_aside.values()]
    return Standing(
        state,
        fingerprint,
        history=tuple(entry for entry in entries if not isinstance(entry, Reply)),
        replies=tuple(entry for entry in entries if isinstance(entry, Reply)),
        counted=tuple(counted),
        set_aside=tuple(set_aside),
        dismissals=tuple(dismissal for dismissal in dismissals if dismissal in in_force),
        dismissed=dismissed,
        taken=tuple(taken),
    )


def stale_changes(standing: Standing) -> list[Change]:
    """What changed since the last sign-off of a stale case."""
    is_stale = standing.state is ReviewState.STALE
    return describe_changes(standing.reviews[-1].content, standing.content) if is_stale else []


def _latest(votes: Iterable[Vote]) -> dict[str, Vote]:
    return {person(vote.reviewer): vote for vote in votes}


def _findings_dismissed(dismissals: Iterable[Dismissal]) -> dict[str, Dismissal]:
    """By the findings' keys. An entry from before version 3 has only a code, which serves as its key."""
    last = {key: entry for entry in dismissals if entry.finding for key in entry.keys or [entry.finding]}
    return {key: entry for key, entry in last.items() if not entry.undo}


def _verdicts_set_aside(dismissals: Iterable[Dismissal]) -> dict[tuple[str, int], Dismissal]:
    last = {
        (person(entry.verdict_of), entry.verdict_clock): entry for entry in dismissals if entry.verdict_of
    }
    return {verdict: entry for verdict, entry in last.items() if not entry.undo}


def _changes_taken(last_words: Iterable[Vote], counted: Sequence[Vote]) -> list[tuple[Vote, Vote]]:
    acceptances = {clock: vote for vote in counted if vote.verdict is Decision.ACCEPT for clock in vote.used}
    requests = (vote for vote in last_words if vote.verdict is Decision.CHANGES)
    return [(request, acceptances[request.clock]) for request in requests if request.clock in acceptances]


def _state_of(counted: Sequence[Vote], taken: Iterable[tuple[Vote, Vote]]) -> ReviewState:
    if len({vote.verdict for vote in counted}) == 1:
        return counted[0].verdict.state
    met = [request for request, _ in taken]
    all_met = all(vote.verdict is Decision.ACCEPT or vote in met for vote in counted)
    return ReviewState.LOOK_AGAIN if all_met else ReviewState.DISPUTED
