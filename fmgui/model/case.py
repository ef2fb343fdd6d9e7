"""A case as it was loaded: its text, its sources and what was recorded about them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from fmgui.model.fixture import Call, Comparison, Fixture
from fmgui.model.project import Project
from fmgui.model.values import Value

SUGGESTED_REPAIR = "suggested repair"
UNPROVEN = f"{SUGGESTED_REPAIR}: passes the fixtures, unproven"
LOCAL_REPAIR = "local repair"


class Stage(StrEnum):
    """One of the versions of a case's program."""

    BROKEN = "broken"
    ATTEMPT = "attempt"
    FIXED = "fixed"
    REPAIR = "repair"  # a repair of ours, shown beside the one in `fixed`


CASE_STAGES = (Stage.BROKEN, Stage.ATTEMPT, Stage.FIXED)


class Origin(StrEnum):
    """Where a stage's source comes from, or why there is none."""

    PUBLISHED = "published"
    LOCAL = "local"
    CANDIDATE = "candidate"  # found by fmgui's search
    WITHHELD = "withheld"
    ABSENT = "absent"


class Integrity(StrEnum):
    """How a source compares with the hash that its record gives."""

    EXACT = "exact"
    RECOVERED = "recovered"
    MISMATCH = "mismatch"
    UNHASHED = "unhashed"


def sha256_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


@dataclass(frozen=True)
class Observation:
    """One check, as a program reported it."""

    label: str
    actual: Value
    expected: Value
    passed: bool


@dataclass(frozen=True)
class Recording:
    """A stage's published results, for the case's own variant only."""

    observations: tuple[Observation, ...]
    rendered: bool = False  # from a page's table: the values are its cells' text, and types are lost
    exit_code: int | None = None
    stdout: str | None = None
    stderr: str | None = None
    elapsed_ms: float | None = None


@dataclass(frozen=True)
class Source:
    """One stage's code, with what its record says about it."""

    origin: Origin
    text: str = ""  # what is shown and hashed
    harness: str = ""  # what a case folder's bare code needs after it to be a whole program
    integrity: Integrity = Integrity.UNHASHED
    claimed_sha256: str | None = None
    recording: Recording | None = None
    note: str = ""  # for people: what was recovered, why it is unconfirmed, where a local repair is from
    file_bytes: bytes = field(default=b"", compare=False, repr=False)  # a case folder's file, as it was saved
    suggested: bool = False  # its file says that it is a suggested repair, and it has not been edited since

    @property
    def present(self) -> bool:
        return self.origin is Origin.PUBLISHED or self.is_ours

    @property
    def is_ours(self) -> bool:
        """A local or candidate repair, which has no say in whether the case holds."""
        return self.origin in (Origin.LOCAL, Origin.CANDIDATE)

    @property
    def is_unproven(self) -> bool:
        """Whether it is just what the search found, wherever it has been saved since."""
        return self.origin is Origin.CANDIDATE or self.suggested

    @property
    def program(self) -> str:
        """What runs. Its line numbers are those of `text`."""
        return self.text + self.harness

    @cached_property
    def sha256(self) -> str:
        return sha256_of(self.text)


@dataclass(frozen=True)
class Repair:
    """A repair that did not come with the case."""

    code: str  # just the code under study, as its author wrote it
    source: Source  # the same, set into the case's harness; its origin is LOCAL or CANDIDATE


@dataclass(frozen=True)
class Requirements:
    """What the user has said about which inputs are inside a case's contract."""

    sources: tuple[str, ...] = ()  # each defines `requires`, which takes the entry function's arguments
    excluded: Mapping[str, Call] = field(default_factory=dict)  # marked as outside it, by their keys

    def excluding(self, calls: Iterable[Call]) -> "Requirements":
        """The same sources, with just `calls` marked as outside the contract."""
        return Requirements(self.sources, {call.key: call for call in calls})


@dataclass(frozen=True)
class Location:
    """Enough to load one case again without reading its neighbours."""

    path: Path  # the file or case folder on disk
    member: str = ""  # inside an archive
    item: int | None = None  # line of a JSON Lines file or index in an array, from 1
    offset: int | None = None  # of that line, in bytes

    def __str__(self) -> str:
        text = f"{self.path}/{self.member}" if self.member else str(self.path)
        return text if self.item is None else f"{text}:{self.item}"


@dataclass(frozen=True)
class Case:
    """One small program in three stages, with its contract and fixtures."""

    id: str
    sources: Mapping[Stage, Source]  # always the three CASE_STAGES, and never a local one
    location: Location | None = None  # None for pasted text
    uid: str = ""  # random, from `fmgui new`: it tells this case from any other that has its id
    id_inferred: bool = False  # it is only the name of its folder
    title: str = ""
    category: str = ""
    abstract: str = ""
    contract: str = ""
    root_cause: str = ""
    failed_approach: str = ""
    repair_text: str = ""
    relevance: str = ""
    limitations: str = ""
    family: str = ""
    evaluation_group: str = ""
    related: str = ""  # id of a record that this case relates to
    provenance: Mapping[str, Value] = field(default_factory=dict)
    digest: str = ""  # the whole-case digest, which cannot be checked from public fields
    variant: int = 1  # the program's own N
    variants: tuple[int, ...] = (1,)
    is_own: bool = False  # a case folder or its export, where an archive has a record for each variant
    entry: str = "solve"
    entry_inferred: bool = False  # from the harness, so it adds nothing to what the sources say
    comparison: Comparison = field(default_factory=Comparison)
    fixtures: tuple[Fixture, ...] = ()  # a case folder's; a record's are known only by running it
    project: Project | None = None  # where pytest and a project's tests take the place of a harness
    notices: tuple[str, ...] = ()  # what loading found missing or odd
    extra: Mapping[str, Value] = field(default_factory=dict)  # unknown fields, kept for export
    requirements: Requirements = field(default_factory=Requirements)
    added_fixtures: tuple[Fixture, ...] = ()  # the reviewer's; they answer findings, and change no verdict
    local_repair: Repair | None = None
    candidate: Repair | None = None  # counts only where there is no published or local repair
    # A candidate to explain `broken` against, beside one published or local repair that is another program.
    nearby_repair: Repair | None = None
    history: tuple[str, ...] = ()  # its lines in the review export that it was read from

    @property
    def key(self) -> tuple[str, str, Location | None]:
        """Equal for a case and its reloaded self, and not for another that has the same id."""
        return self.id, self.uid, self.location

    @property
    def all_variants(self) -> tuple[int, ...]:
        return tuple(sorted({self.variant, *self.variants}))

    @property
    def repair_stage(self) -> Stage:
        """A local repair stands in for a missing `fixed`, but never hides a published one."""
        return Stage.REPAIR if self.sources[Stage.FIXED].present else Stage.FIXED

    @property
    def stages_for_our_repairs(self) -> set[Stage]:
        """Where a local repair or a candidate may stand."""
        return {self.repair_stage, Stage.REPAIR}

    @property
    def lineup(self) -> Mapping[Stage, Source]:
        """The stages as they are run and shown, a local or candidate repair included."""
        repair = self.local_repair or (None if self.sources[Stage.FIXED].present else self.candidate)
        stages = {**self.sources, self.repair_stage: repair.source} if repair else {**self.sources}
        if self.nearby_repair and stages[Stage.FIXED].origin in (Origin.PUBLISHED, Origin.LOCAL):
            stages.setdefault(Stage.REPAIR, self.nearby_repair.source)
        return stages

    @property
    def reference_stage(self) -> Stage | None:
        """The stage that holds the published repair, or else a local or candidate one."""
        return Stage.FIXED if self.lineup[Stage.FIXED].present else None

    @property
    def runnable(self) -> tuple[Stage, ...]:
        return tuple(stage for stage, source in self.lineup.items() if source.present)

    @property
    def recorded_python(self) -> str:
        return str(self.provenance.get("python", ""))

    def stage_name(self, stage: Stage) -> str:
        """What people see. A repair of ours never goes by the name of the published one."""
        names = {Origin.LOCAL: LOCAL_REPAIR, Origin.CANDIDATE: SUGGESTED_REPAIR}
        return names.get(self.lineup[stage].origin, stage.value)
