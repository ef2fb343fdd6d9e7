"""The catalog's rows: what is known of a case without loading it."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from fmgui.model.case import Location

_DIGITS = re.compile(r"\d+")


class Entry(NamedTuple):
    """One case in one file."""

    number: int  # the row of its content in the catalog
    key: str  # its content key, which is equal for copies of one case
    id: str
    title: str
    category: str
    family: str
    evaluation_group: str
    withheld: bool
    file: bytes = b""  # the file or case folder that was read; empty for a pasted case
    position: int = 0  # among that file's cases
    stamp: int = 0  # changes whenever that file does
    path: bytes = b""  # only where it is not that file: bare programs may stand for the record beside them
    member: bytes = b""
    item: int | None = None
    offset: int | None = None

    @property
    def location(self) -> Location | None:
        if not self.file:
            return None
        path = Path(decode_name(self.path or self.file))
        return Location(path, decode_name(self.member), self.item, self.offset)

    def is_related(self, other: "Entry") -> bool:
        """Whether the two share a family or an evaluation group, which makes them siblings."""
        same_group = self.evaluation_group and self.evaluation_group == other.evaluation_group
        return bool(same_group or (self.family and self.family == other.family))


class StoredResult(NamedTuple):
    """The last verdict on a case and the gist of its last audit, with exactly what they are about."""

    holds: bool
    reason: str  # why not, and which variant ran if not all did
    run_with: str  # the release, interpreter and limits, since others may come to another verdict
    basis: str  # a digest of all in the case that the verdict depends on
    stamp: int = 0  # of a file in which the case was seen to have that basis
    additions: str | None = None  # a digest of its local repair and requirements; None where not looked at
    audited_with: str = ""  # digests of the release and the options; empty where it is not audited
    findings: str = ""  # "severity:code" for each, with spaces between
    finding_keys: str = ""  # for each of those, the keys by which a dismissal covers it, with commas between
    variants: int = 1  # how many of them the verdict rests on

    def after(self, before: "StoredResult | None") -> "StoredResult":
        """What to keep of the two. A pass on fewer variants says nothing against a failure on more."""
        if not before or before.basis != self.basis or before.holds or before.variants <= self.variants:
            return self
        return self._replace(holds=False, reason=before.reason, variants=before.variants)


class Identity(NamedTuple):
    """What reviews know a case by, besides its id."""

    uid: str
    fingerprint: str
    id_inferred: bool


def natural_order(name: str) -> str:
    """A sort key by which FA-9 comes before FA-10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), name.casefold())


def stamp_of(text: str) -> int:
    """A digest that SQLite can hold as a number. Never 0, which stands for no stamp."""
    return int.from_bytes(hashlib.blake2b(encode_name(text), digest_size=7).digest()) + 1


def encode_name(name: str | Path) -> bytes:
    """A file name as the catalog keeps it: it need not be valid text, and must come back exactly."""
    return str(name).encode("utf-8", "surrogatepass")


def decode_name(name: bytes) -> str:
    return name.decode("utf-8", "surrogatepass")
