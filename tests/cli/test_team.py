"""Several people, each with a store of their own, who share one git repository and nothing else."""

import json
import shutil
import subprocess

import pytest

from fmgui.cli import main
from tests.catalog.helpers import variants, write_lines
from tests.reviews.reviewing import COUNT, FILES
from tests.support import allowed

EXPORT = "reviews.jsonl"


class Person:
    """Has a clone and a store."""

    def __init__(self, name, tmp_path, monkeypatch, capsys):
        self.name, self._monkeypatch, self._capsys = name, monkeypatch, capsys
        self.home, self.clone = tmp_path / f"{name}-home", tmp_path / name
        subprocess.run(["git", "clone", "-q", tmp_path / "origin", self.clone], check=True)

    def git(self, *words):
        identity = "-c", f"user.name={self.name}", "-c", "user.email=someone@example.invalid"
        subprocess.run(["git", *identity, *words], cwd=self.clone, check=True, capture_output=True)

    def run(self, *words):
        self._monkeypatch.setenv("FMGUI_HOME", str(self.home))
        self._monkeypatch.chdir(self.clone)
        self._capsys.readouterr()
        return main(allowed(*words)), "".join(self._capsys.readouterr())

    def decide(self, command, *words):
        status, said = self.run(command, "case", "--reviewer", self.name, *words)
        assert status == 0, said

    def lines(self, *words):
        return [json.loads(line) for line in self.run(*words, "--json")[1].splitlines() if line[:1] == "{"]

    def queue(self):
        return [line["id"] for line in self.lines("list", "case", "--for", self.name)]

    def standing(self):
        return self.lines("reviews", "case")[0]

    def share(self):
        self.run("reviews", "case", "--export", EXPORT)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "Review")
        self.fetch()
        self.git("push", "origin", "main")

    def fetch(self):
        self.git("pull", "--no-rebase", "--no-edit", "origin", "main")
        self.run("reviews", "case", "--import", EXPORT)


@pytest.fixture
def team(tmp_path, monkeypatch, capsys):
    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", tmp_path / "origin"], check=True)
    author = Person("author", tmp_path, monkeypatch, capsys)
    (author.clone / "case").mkdir()
    for name, text in FILES.items():
        (author.clone / "case" / name).write_text(text)
    (author.clone / EXPORT).touch()
    (author.clone / ".gitattributes").write_text(f"{EXPORT} merge=union\n")
    author.git("checkout", "-B", "main")
    author.git("add", "--all")
    author.git("commit", "-m", "Add a case")
    author.git("push", "origin", "main")
    return author, *(Person(name, tmp_path, monkeypatch, capsys) for name in ("reviewer-a", "reviewer-b"))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_from_triage_through_a_dispute_and_a_handed_back_fix_to_two_approvals(team, tmp_path):
    author, first, second = team
    assert first.lines("list", "case")[0]["findings"] is None
    first.run("audit", "case")
    assert first.lines("list", "case", "--worst-first")[0]["findings"]["warning"] >= 1
    assert first.queue() == second.queue() == ["T-1"]

    # The two sign at the same time, and git merges their files.
    first.decide("sign", "--verdict", "accept")
    (tmp_path / "more.py").write_text('check("at the limit", solve([3], 3), 1)\n')
    (tmp_path / "mine.py").write_text(COUNT.format("x >= limit"))
    handed = "--fixtures", tmp_path / "more.py", "--repair", tmp_path / "mine.py"
    second.decide("sign", "--verdict", "changes", "--note", "At least means >=.", *handed)
    first.share()
    second.share()
    first.fetch()
    assert first.standing()["state"] == "disputed" and first.queue() == ["T-1"]

    second.decide("dismiss", "--verdict-of", first.name, "--note", "The limit itself was not tried.")
    second.share()
    author.fetch()
    standing = author.standing()
    assert standing["state"] == "changes"
    entry = next(each for each in standing["history"] if each["verdict"] == "changes")
    assert entry["repair"] == COUNT.format("x >= limit")
    assert [(each["args"], each["expected"]) for each in entry["proposed"]] == [([[3], 3], 1)]

    said = author.run("adopt", "case", "--run")[1]
    assert "+    return sum(1 for x in xs if x >= limit)" in said and "fixed misses 1" in said
    assert {name: (author.clone / "case" / name).read_text() for name in FILES} == FILES
    assert author.run("adopt", "case", "--into", "folder")[0] == 0
    assert author.run("verify", "case")[0] == 0
    author.share()

    for reviewer, is_green in ((first, False), (second, True)):
        reviewer.fetch()
        assert reviewer.queue() == ["T-1"]
        if reviewer is first:
            assert reviewer.standing()["changes"] == ["1 fixture added", "`fixed` line 2"]
        reviewer.decide("sign", "--verdict", "accept")
        reviewer.share()
        author.fetch()
        assert (author.run("reviews", "case", "--approvals", 2)[0] == 0) is is_green
    assert second.queue() == []
    author.run("report", "case", "-o", "report.md")
    assert "The limit itself was not tried." in (author.clone / "report.md").read_text("utf-8")


def test_variants_are_signed_together_and_each_gets_its_own_entry(tmp_path, capsys):
    records = variants(3)
    other = {**variants(1, "B")[0], "contract": "Another program."}
    path = write_lines(tmp_path / "all.jsonl", [*records, other])
    words = "--id", records[1]["id"], "--variants", "--verdict", "accept", "--reviewer", "reviewer-a"
    assert main(allowed("sign", path, *words)) == 0
    capsys.readouterr()
    main(["reviews", str(path), "--json"])
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [line["state"] for line in lines] == ["accepted"] * len(records) + ["unsigned"]
    assert len({line["history"][0]["fingerprint"] for line in lines[:-1]}) == len(records)
