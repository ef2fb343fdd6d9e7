"""A reviewer's note, and the fixture or line that it is on. These fields are part of the stored format."""

from dataclasses import dataclass, field

from fmgui.model.case import Stage


@dataclass(frozen=True)
class FixtureAnchor:
    """The fixture that a note is about."""

    label: str
    digest: str  # of the label, input and expected value, since labels repeat
    proposal: str = field(default="", compare=False)  # an added fixture itself, as a line of JSON

    def __str__(self) -> str:
        return f"fixture “{self.label}”"


@dataclass(frozen=True)
class LineAnchor:
    """The line of code that a note is about."""

    stage: Stage  # REPAIR for a local repair, whichever column it is shown in
    number: int
    quote: str  # finds the line again after the code has moved

    def __str__(self) -> str:
        return f"{'local repair' if self.stage is Stage.REPAIR else self.stage}, line {self.number}"


Anchor = FixtureAnchor | LineAnchor


@dataclass(frozen=True)
class Note:
    """A reviewer's remark. With neither anchor, it is about the case as a whole."""

    text: str
    fixture: FixtureAnchor | None = None
    line: LineAnchor | None = None

    @property
    def anchor(self) -> Anchor | None:
        return self.fixture or self.line
