"""How often white space is recovered from the hash alone: python -m tests.benchmarks.recovery [COUNT]

Takes a seeded sample of the standard library's top-level functions and classes of 8 to 60 lines, from
packages that the search's weights were not fitted to, and sets each into a harness with a 6,000-character
fixtures line. "Compact" is the code as `ast.unparse` writes it, without docstrings or blank lines, which is
how the archive's programs look; "as written" keeps comments, docstrings and wrapped lines. Each is then
stripped of its indentation, and recovered with no sibling stage to learn from. Times are CPU time.
"""

import ast
import random
import statistics
import sys
import sysconfig
import time
from pathlib import Path

from fmgui.casefiles.recovery import recover_all
from fmgui.model.case import Stage, sha256_of
from tests.support import program

PACKAGES = (
    "asyncio",
    "concurrent",
    "importlib",
    "multiprocessing",
    "tomllib",
    "unittest",
    "wsgiref",
    "zoneinfo",
)
CHECKS = f"fixtures = {list(range(1200))}\nfor n in fixtures:\n    check('n', solve(n), n)\n"
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def samples():
    library = Path(sysconfig.get_path("stdlib"))
    for path in sorted(path for package in PACKAGES for path in (library / package).glob("*.py")):
        text = path.read_text(encoding="utf-8")
        for node in ast.parse(text).body:
            if isinstance(node, DEFINITIONS) and 8 <= node.end_lineno - node.lineno < 60:
                written = "\n".join(text.split("\n")[node.lineno - 1 : node.end_lineno])
                for inner in ast.walk(node):
                    if isinstance(inner, DEFINITIONS) and ast.get_docstring(inner):
                        inner.body = inner.body[1:] or [ast.Pass()]
                yield ast.unparse(node).replace("\n\n", "\n"), written


def measure(name, codes, *, keep_blank_lines):
    recovered, seconds = 0, []
    for code in codes:
        text = program(code + "\n", CHECKS)
        damaged = "\n".join(line.strip() for line in text.split("\n") if line.strip() or keep_blank_lines)
        start = time.process_time()
        recovered += bool(recover_all({Stage.BROKEN: (damaged, sha256_of(text))}, [], copied=True))
        seconds.append(time.process_time() - start)
    median = statistics.median(seconds) * 1000
    print(f"{name:<34}{recovered}/{len(codes)}, median {median:.0f} ms, longest {max(seconds):.1f} s")


def main(count=100):
    compact, written = zip(*random.Random(0).sample(list(samples()), count), strict=True)
    measure("compact", compact, keep_blank_lines=False)
    measure("as written, blank lines kept", written, keep_blank_lines=True)
    measure("as written, blank lines lost too", written, keep_blank_lines=False)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
