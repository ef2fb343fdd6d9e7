import shutil
import subprocess
import zipfile

import pytest

from fmgui.casefiles import code_under_study, export_patch, with_repair
from fmgui.cli import main
from fmgui.files import FileError
from fmgui.model.case import Stage
from fmgui.workflows.new_case import start_case
from tests.casefiles.pages import only_case, saved
from tests.support import make_case

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

CODE = "def solve(n):\n    # café\n    return n\n"
MAIN = '\n\nif __name__ == "__main__":\n    print(solve(1))\n\n    print("done")'
SAVED_AS = {
    "plain": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no-break spaces": lambda text: text.replace("    #", "\xa0\xa0\xa0\xa0#").encode(),
}


def repaired(text):
    return text.replace("return n", "return abs(n)  # ±")


def case_folder(tmp_path, broken):
    saved(tmp_path / "mine", "[[-1], 1]\n", "fixtures.jsonl")
    return saved(tmp_path / "mine", broken, "broken.py").parent


def applied(case, folder):
    export_patch(case, patch := folder.parent / "repair.patch")
    subprocess.run(["git", "apply", patch], cwd=folder, check=True)
    return (folder / "broken.py").read_bytes()


@pytest.mark.parametrize("ending", ["", MAIN, MAIN + "\n"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_patch_changes_only_the_repaired_line_of_the_users_file(tmp_path, form, ending):
    folder = case_folder(tmp_path, SAVED_AS[form](CODE + ending))
    case = with_repair(only_case(folder), repaired(CODE))
    assert applied(case, folder) == SAVED_AS[form](repaired(CODE) + ending)


@pytest.mark.parametrize(
    "start", [lambda case: code_under_study(case, Stage.BROKEN), lambda _: CODE + MAIN[:-9] + "(2)"]
)
def test_the_users_main_block_stays_whichever_the_repair_has(tmp_path, start):
    case = only_case(folder := case_folder(tmp_path, CODE + MAIN))
    assert applied(with_repair(case, repaired(start(case))), folder).decode() == repaired(CODE) + MAIN


def test_a_line_can_follow_a_last_line_that_had_no_end(tmp_path):
    case = only_case(folder := case_folder(tmp_path, CODE.rstrip()))
    assert applied(with_repair(case, CODE + "LIMIT = 1\n"), folder).decode() == CODE + "LIMIT = 1\n"


def test_the_patch_of_a_record_applies_to_its_whole_program(tmp_path):
    case = with_repair(make_case(), "def solve(n):\n    # ± either way\n    return max(n, -n)")
    folder = case_folder(tmp_path, case.sources[Stage.BROKEN].text)
    assert applied(case, folder).decode() == case.local_repair.source.text


def test_the_patch_of_a_copied_or_zipped_case_applies_to_the_original(tmp_path):
    folder = case_folder(tmp_path, SAVED_AS["CRLF"](CODE + MAIN))
    start_case(
        tmp_path / "copy", stages={Stage.BROKEN: folder / "broken.py"}, fixtures=folder / "fixtures.jsonl"
    )
    with zipfile.ZipFile(tmp_path / "copy.zip", "w") as archive:
        for path in (tmp_path / "copy").iterdir():
            archive.write(path, path.name)
    case = with_repair(only_case(tmp_path / "copy.zip"), repaired(CODE))
    assert applied(case, folder) == SAVED_AS["CRLF"](repaired(CODE) + MAIN)


@pytest.mark.parametrize(
    ("repair", "cause"), [(CODE, "the same as"), (CODE + "# →\n", "cp1252, which lacks")]
)
def test_a_repair_that_makes_no_patch_is_refused(tmp_path, repair, cause):
    case = with_repair(only_case(case_folder(tmp_path, CODE.encode("cp1252"))), repair)
    with pytest.raises(FileError, match=cause):
        export_patch(case, tmp_path / "repair.patch")


def test_the_command_writes_a_patch_and_never_over_code(tmp_path):
    folder, repair = case_folder(tmp_path, CODE), saved(tmp_path, repaired(CODE), "repair.py")
    command = ["export", str(folder), "--repair", str(repair), "-o"]
    assert main([*command, str(repair)]) == 2
    assert main([*command, str(tmp_path / "a.patch")]) == 0
    assert "\n-    return n\n+    return abs(n)" in (tmp_path / "a.patch").read_text("utf-8")
