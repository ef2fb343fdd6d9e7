"""Bring the catalog up to date for some paths, handing out what is known as it grows."""

import logging
import os
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from fmgui.casefiles import LoadError
from fmgui.casefiles.summary import is_of_reviews
from fmgui.catalog.database import Catalog
from fmgui.catalog.entry import Entry, encode_name
from fmgui.catalog.reader import scan_in_children
from fmgui.catalog.scan import is_small, scan, scopes
from fmgui.running import CancelToken

_PRUNED_AT_ONCE = 1000  # so the write lock is held briefly, for another window's sake
_REPORT_SECONDS = 0.25
_LISTED_PER_SECOND = 10_000  # a list takes time in step with its length, so longer ones are sent less often

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class IndexProgress:
    """One report from `index`."""

    fraction: float = 0.0  # 0 while the size of the work is unknown
    read: int = 0  # cases, in files that are new or have changed
    entries: Sequence[Entry] | None = None  # all that are known by now, where that has changed
    problems: Sequence[LoadError] = ()  # in the last report only


def index(catalog: Catalog, paths: Sequence[Path], token: CancelToken) -> Generator[IndexProgress]:
    """Read the files that have changed. A small set is reported once, whole. May raise CatalogReset."""
    roots = list(dict.fromkeys(map(real_path, paths)))
    small, tops = is_small(roots), scopes(roots)
    old = catalog.entries(tops)
    if old and not small:
        yield IndexProgress(entries=old)

    stamps = catalog.stamps(tops)
    # A review export gives cases only where it is named, so what was found in it before may not count.
    named, with_cases = set(map(encode_name, tops)), {entry.file for entry in old}
    exports = {entry.file for entry in old if is_of_reviews(entry.key)}
    stamps |= dict.fromkeys(((exports - named) | (named - with_cases)) & stamps.keys(), 0)
    read, changed, due, failures = 0, False, 0.0, []
    added: list[tuple[str, bytes, int, Entry]] = []

    def known() -> list[Entry]:
        if stamps:
            return catalog.entries(tops)
        # At a first reading, all entries have just passed through here, and reading them back is slow.
        added.sort()
        return [entry for *_, entry in added]

    try:
        with closing(scan(roots, stamps) if small else scan_in_children(roots, stamps, token)) as batches:
            for batch in batches:
                token.check()
                new = zip(batch.cases, catalog.add(batch), strict=True)
                if not stamps:
                    added += [(content.sort_key, at.file, at.position, entry) for (content, at), entry in new]
                read += len(batch.cases)
                changed = changed or bool(batch.cases or batch.finished or batch.gone)
                entries = None
                if batch.cases and batch.fraction < 1 and not small and time.monotonic() > due:
                    entries = known()
                    due = time.monotonic() + _REPORT_SECONDS + len(entries) / _LISTED_PER_SECOND
                yield IndexProgress(batch.fraction, read, entries)
    except LoadError as error:
        failures.append(error)

    entries = known() if changed else old
    problems = failures or _problems(catalog, tops, entries)
    _log.info("%s: %d cases, %d read anew, %d problems", roots[:1], len(entries), read, len(problems))
    yield IndexProgress(1.0, read, entries if changed or small or not old else None, problems)

    dropped = list({entry.number for entry in old} - {entry.number for entry in entries}) if changed else []
    for start in range(0, len(dropped), _PRUNED_AT_ONCE):
        token.check()
        catalog.prune(dropped[start : start + _PRUNED_AT_ONCE])


def real_path(path: Path) -> Path:
    """One name for each file, however it was reached. A pipe has no such name."""
    real = os.path.realpath(path)
    return Path(real) if os.path.exists(real) else path.absolute()


def _problems(catalog: Catalog, roots: Sequence[Path], entries: Sequence[Entry]) -> list[LoadError]:
    """What could not be read, and each root that gave neither a case nor a reason why not."""
    by_file = catalog.problems(roots)
    problems = [problem for found in by_file.values() for problem in found]
    files = {entry.file for entry in entries} | by_file.keys()
    for root in roots:
        inside = encode_name(os.path.join(root, ""))
        if encode_name(root) not in files and not any(file.startswith(inside) for file in files):
            problems.append(LoadError(str(root), "there is no case in this folder"))
    return problems
