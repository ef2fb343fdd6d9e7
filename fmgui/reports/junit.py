"""Verdicts as JUnit XML for CI: one test a case, which fails where the case does not reproduce."""

import re
from collections import Counter
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

from fmgui.files import FileError, write_file
from fmgui.model.run import CaseRun, Outcome

# XML 1.0 cannot hold these at all, even escaped.
_ILLEGAL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class JUnitFile:
    """The report, written on leaving the `with`. Raises FileError."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._root = ElementTree.Element("testsuites")
        self._suite = ElementTree.SubElement(self._root, "testsuite", name="fmgui verify")
        self._names: Counter[str] = Counter()
        try:
            # Opened now, to fail before the work and not after; but an earlier report stays until the end.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.open("a").close()
        except OSError as error:
            raise FileError(f"{path}: cannot be written: {error.strerror}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, stopped: object, *_details: object) -> None:
        if stopped:
            # Or a run that was cut short would look like a clean one.
            self._add("fmgui", "verify", "error", "The run was stopped before its end.")
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            count = str(len(self._suite.findall(f".//{tag}")))
            self._root.set(total, count)
            self._suite.set(total, count)
        self._suite.set("skipped", "0")
        ElementTree.indent(self._root)
        write_file(self._path, ElementTree.tostring(self._root, "utf-8", xml_declaration=True) + b"\n")

    def add(self, result: CaseRun) -> None:
        case, verdict = result.case, result.verdict
        problem = "" if verdict.holds else "failure"
        test = self._add(case.category or "cases", case.id, problem, "\n".join(verdict.reasons))
        ElementTree.SubElement(test, "system-out").text = _legal(_counts(result))

    def add_unreadable(self, path: str, cause: str) -> None:
        self._add("unreadable", path, "error", cause)

    def _add(self, group: str, name: str, problem: str, text: str) -> ElementTree.Element:
        name = self._distinct(_legal(name))
        test = ElementTree.SubElement(self._suite, "testcase", classname=_legal(group), name=name)
        if problem:
            ElementTree.SubElement(test, problem, message=_legal(text.splitlines()[0])).text = _legal(text)
        return test

    def _distinct(self, name: str) -> str:
        """CI servers show only one of the tests that share a name, so the second becomes `name (2)`."""
        self._names[name] += 1
        return name if self._names[name] == 1 else self._distinct(f"{name} ({self._names[name]})")


def _counts(result: CaseRun) -> str:
    scope = result.verdict.scope(result.case)
    lines = [f"Run on {scope}."] if scope else []
    for run in result.runs:
        where = "added fixtures" if run.variant is None else f"N={run.variant}"
        passed = sum(check.outcome is Outcome.PASSED for check in run.checks)
        name = result.case.stage_name(run.stage)
        lines.append(f"{name}, {where}: {run.outcome}, {passed} of {len(run.checks)} checks passed")
    return "\n".join(lines)


def _legal(text: str) -> str:
    return _ILLEGAL.sub(lambda found: ascii(found[0])[1:-1], text)
