"""Made-up pages in the site's layout, and what happens to them on the way."""

import html
import re

from fmgui.casefiles import LoadError, discover
from fmgui.model.case import Case, sha256_of
from tests.support import program

CODE = """\
def solve(n):
    total = 0
    for digit in str(n):
        if digit.isdigit():
            total += int(digit)
        elif total > 99:
            break
    # the sum of a “number”
    return {}
"""
CHECKS = "check('control | up', solve(N), N)\ncheck('regression down', solve(-N), N)\n"
PROGRAMS = {
    stage: program(CODE.format(result), CHECKS).replace("import json\n", "import json\n\n")
    for stage, result in (("broken", "n"), ("attempt", "-total"), ("fixed", "total"))
}
ROWS = {
    "broken": [("control | up", "1", "1", "Passed"), ("regression down", "-1", "1", "Failed")],
    "attempt": [("control | up", "-1", "1", "Failed"), ("regression down", "-1", "1", "Failed")],
    "fixed": [("control | up", "1", "1", "Passed"), ("regression down", "1", "1", "Passed")],
}
HEADINGS = {
    "broken": "1 / The failure",
    "attempt": "2 / The unsuccessful fix",
    "fixed": "3 / The verified repair",
}
COLUMNS = ("Boundary fixture", "Actual", "Expected", "Outcome")
TEXTS = {
    "title": "Digit sum keeps a sign · case 01",
    "abstract": "Negative numbers give negative sums.",
    "root_cause": "The input is returned.",
    "failed_approach": "Negating spoils the rest.",
    "contract": "Return the sum of the digits of n, for n < 10 & n > -10.",
    "relevance": "Check digits.",
    "limitations": "One digit only.",
}


def blocks(programs=PROGRAMS, id="XY-7", **texts):
    texts = TEXTS | texts
    yield "p", f"{id} / Number theory / Open access"
    yield "h1", texts["title"]
    yield "p", texts["abstract"]
    yield from (("h2", "ROOT CAUSE"), ("p", texts["root_cause"]))
    yield from (("h2", "THE FAILURE"), ("p", texts["root_cause"]))
    yield "p", f"Unsuccessful approach: {texts['failed_approach']}"
    yield from (("h2", "Case contract"), ("p", texts["contract"]))
    yield from (("h2", "Why this case matters"), ("p", texts["relevance"]))
    for stage, text in programs.items():
        yield from (
            ("h2", HEADINGS[stage]),
            ("p", f"Exit {int(stage != 'fixed')}"),
            ("pre", text.rstrip("\n")),
        )
        yield from (("table", [COLUMNS, *ROWS[stage]]), ("p", f"SHA-256 / {sha256_of(text)}"))
    if "fixed" not in programs:
        yield from (("h2", "HELD IN THE MEMBER ARCHIVE"), ("p", "Not public."))
    yield from (("h2", "Verification & scope"), ("p", texts["limitations"]))
    yield "p", "Observations recorded using Python 3.12.1 at 2026-01-02T03:04:05+00:00."
    yield "p", f"Case digest / {'ab' * 32}"


def page(cell="\t", **fields):
    parts = ("\n".join(map(cell.join, part)) if tag == "table" else part for tag, part in blocks(**fields))
    return "\n\n".join(parts) + "\n"


def markdown(**fields):
    def table(rows):
        lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
        return "\n".join([lines[0], "|---|:--|---|---|", *lines[1:]])

    forms = {"h1": "# {}".format, "h2": "## {}".format, "pre": "```python\n{}\n```".format, "table": table}
    return "\n\n".join(forms.get(tag, str)(part) for tag, part in blocks(**fields))


def web_page(**fields):
    def element(tag, part):
        if tag == "table":
            rows = ("".join(f"\n <td><code>{html.escape(cell)}</code></td>" for cell in row) for row in part)
            return "<table>" + "".join(f"<tr>{row}\n</tr>" for row in rows) + "</table>"
        inner = re.sub(r"\bdef\b", "<span class=k>def</span>", html.escape(part))
        return f"<{tag}>{inner}</{tag}>"

    body = "\n  ".join(element(*block) for block in blocks(**fields))
    head = "<head><title>ROOT CAUSE</title><script>let a = '1 / The failure';</script></head>"
    return (
        f"<!DOCTYPE html>\n<html>{head}<body><nav><a>Home</a></nav>{body}<footer>Bye</footer></body></html>"
    )


def flattened(text):
    return "\n".join(line.strip() for line in text.split("\n") if line.strip())


def saved(folder, content, name="case.txt"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def only_case(path):
    (case,) = discover([path])
    assert isinstance(case, Case), case
    return case


def only_error(path):
    (error,) = discover([path])
    assert isinstance(error, LoadError), error
    return error


def outcomes(*paths):
    """Each case's id, or the error's text."""
    return [item.id if isinstance(item, Case) else str(item) for item in discover(paths)]
