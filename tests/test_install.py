import os
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT, fmgui, json_lines


def test_a_wheel_finds_its_cases_and_resources_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    manual = {path.name for path in (tmp_path / "site/fmgui/_bundled/docs").rglob("*")}
    assert manual == {path.name for path in (ROOT / "docs").rglob("*")}
    listed = json_lines(fmgui("list", "--json", cwd=tmp_path / "site"))
    assert len(listed) == len(list((ROOT / "cases").glob("*/case.toml")))
    assert all(str(tmp_path / "site") in case["path"] for case in listed)
    done = fmgui(
        "report", "--id", listed[0]["id"], "--no-audit", "-o", tmp_path / "r.html", cwd=tmp_path / "site"
    )
    assert (done.returncode, (tmp_path / "r.html").exists()) == (0, True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_is_a_message_and_not_an_abort():
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = fmgui(env=bare)
    assert done.returncode == 2
    assert "needs a display" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="uses the Linux loader's search path")
def test_a_missing_system_library_names_what_to_install(tmp_path):
    (tmp_path / "libEGL.so.1").write_bytes(b"not a library")
    done = fmgui(env={**os.environ, "LD_LIBRARY_PATH": f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"})
    assert done.returncode == 2
    assert "libEGL.so.1" in done.stderr
    assert "apt install libegl1" in done.stderr
