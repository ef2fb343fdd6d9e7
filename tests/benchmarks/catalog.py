"""The library at the size of the whole archive: `python -m tests.benchmarks.catalog [COUNT...]`.

For each count (default: 10,000 and 100,000) it writes that many runnable 15 KB records, in families of
five, as a folder and as one JSON Lines file, and deletes them afterwards. They are read once beforehand,
so all figures are with a warm disk cache. Each form is measured in a process of its own, which drives the
real library panel offscreen, with an empty FMGUI_HOME:

- baseline: reading every record and passing it to `json.loads`, in that same process; the mean of once
  just before the index and once just after, since the machine's speed may drift.
- first rows, index: from asking the panel to open the path until it lists a case, and until it lists all.
- reopen: until a new panel lists all of them from the catalog; recheck: until it has also looked at
  every file for changes.
- search: from a keystroke until its listing is shown; the median and the worst of typing several
  queries letter by letter. A query's first letter matches nearly every record.
- stall: the longest gap between the ticks of a 2 ms timer on the GUI thread, while indexing, reopening,
  searching (with every order) and for five seconds of "Check all".
- memory: the peak resident size of that process and its children (readers and workers) together.
"""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from tests.support import make_record

QUERIES = ("FA-704", "the result", 'a "quoted" -word', "synthetic case 03")
VERIFY_SECONDS = 5


def records(count):
    chance = random.Random(0)
    syllables = [a + b for a in "bcdfghlmnprstv" for b in "aeiou"]
    words = ["the", "a", "result", "is", "of", "and", "return", "input", "quoted", "word"]
    words += ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def prose(length):
        return " ".join(chance.choices(words, cum_weights=weights, k=length))

    for number in range(count):
        family, variant = divmod(number, 5)
        if not variant:
            title, contract, cause, limitations = prose(7), prose(70), prose(10), prose(400)
            table = [[chance.randrange(1000) for _ in range(8)] for _ in range(100)]
        inputs = [number + 1, -number - 1] * 8
        checks = f"table = {table}\nfor n in {inputs}:\n    check('magnitude', solve(n), abs(n))\n"
        yield make_record(
            fixed=None,
            checks=checks,
            id=f"FA-{number + 1}",
            title=f"Synthetic {title} · case {variant + 1:02}",
            category=f"Category {family // 4 % 120}",
            family=f"family-{family}",
            evaluation_group=f"group-{family // 4}",
            contract=contract,
            root_cause=cause,
            limitations=limitations,
            verification={"broken": recording(inputs, 1), "attempt": recording(inputs, -1)},
            member_only={"stages": ["fixed"]},
        )


def recording(inputs, sign):
    seen = [
        {"check": "magnitude", "actual": sign * n, "expected": abs(n), "passed": sign * n > 0} for n in inputs
    ]
    return {"exit_code": 1, "observations": seen}


def write(count, form, folder):
    if form == "jsonl":
        with (folder / "records.jsonl").open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in records(count))
        return folder / "records.jsonl"
    (folder / "records").mkdir()
    for record in records(count):
        (folder / "records" / f"{record['id']}.json").write_text(json.dumps(record))
    return folder / "records"


def baseline(path):
    start = time.perf_counter()
    if path.is_dir():
        for entry in os.scandir(path):
            with open(entry.path, "rb") as file:
                json.loads(file.read())
    else:
        with path.open("rb", buffering=1 << 16) as file:
            for line in file:
                json.loads(line)
    return time.perf_counter() - start


class Driver:
    """Runs the real event loop until something is so, and notes the longest time that it stood still."""

    def __init__(self):
        from PySide6.QtWidgets import QWidget

        from fmgui.ui.app import headless_app

        self.app = headless_app()
        self.window = QWidget()
        self.window.resize(250, 670)
        self.window.show()
        self.stall = 0.0

    def until(self, condition, action=lambda: None):
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        start = last = time.perf_counter()

        def tick():
            nonlocal last
            now = time.perf_counter()
            self.stall, last = max(self.stall, now - last), now
            if condition():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        action()
        loop.exec()
        timer.stop()
        return last - start

    def take_stall(self):
        stall, self.stall = self.stall, 0.0
        return round(stall * 1000)


def open_panel(driver):
    import gc

    from fmgui.ui.context import Context
    from fmgui.ui.controllers.batch import BatchController
    from fmgui.ui.controllers.library import LibraryController
    from fmgui.ui.controllers.open_case import OpenCaseController
    from fmgui.ui.panels.library import LibraryPanel

    context = Context.open()
    cases = LibraryController(context, context.tasks)
    batch = BatchController(context, cases, context.tasks)
    panel = LibraryPanel(context, cases, OpenCaseController(context, cases, context.tasks), batch)
    panel.cases, panel.batch = cases, batch
    panel.setParent(driver.window)
    panel.resize(1280, 670)
    panel.show()
    driver.until(lambda: panel.context.tasks.idle)
    gc.freeze()  # as the window does once it has started
    driver.take_stall()
    return panel


def close_panel(panel):
    panel.context.tasks.close()
    panel.cases.close()
    panel.context.close()
    panel.close()


def measure_opening(driver, path, count):
    panel = open_panel(driver)

    def listed():
        return len(panel.cases.listing.snapshot)

    first = driver.until(listed, lambda: panel._cases.open([path]))
    whole = first + (listed() < count and driver.until(lambda: listed() == count))
    checked = whole + driver.until(lambda: not panel.cases.progress)
    assert not panel.cases.problems, panel.cases.problems[0]
    return panel, first, whole, checked


def measure_search(driver, panel):
    def shown():
        return panel.cases.listing.query == panel.cases.query

    times = []
    for query in QUERIES:
        panel.search.field.clear()
        driver.until(shown)
        times += [driver.until(shown, lambda key=key: panel.search.field.insert(key)) for key in query]
    panel.search.field.clear()
    for column in range(panel.table.cases.columnCount()):
        driver.until(shown, lambda column=column: panel.table.sort_by(column))
    panel.context.settings.clear()
    return f"{statistics.median(times) * 1000:.0f} / {max(times) * 1000:.0f}"


def measure_verifying(driver, panel):
    end = time.perf_counter() + VERIFY_SECONDS
    driver.until(lambda: time.perf_counter() > end or not panel.batch.progress, panel.batch.check_all)
    stall = driver.take_stall()
    panel.batch.cancel()
    return stall


class Memory:
    """Samples this process and its children together."""

    def __init__(self):
        self._peak = 0
        threading.Thread(target=self._sample, daemon=True).start()

    def peak_megabytes(self):
        return max(self._peak, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024) // 10**6

    def _sample(self):
        while True:
            with suppress(OSError):  # one has just ended
                children = " ".join(path.read_text() for path in Path("/proc/self/task").glob("*/children"))
                pages = [
                    Path(f"/proc/{pid}/statm").read_text().split()[1] for pid in ("self", *children.split())
                ]
                self._peak = max(self._peak, sum(map(int, pages)) * resource.getpagesize())
            time.sleep(0.25)


def measure(path, count):
    baseline(path)
    plain, driver, memory = baseline(path), Driver(), Memory()
    panel, first, whole, _ = measure_opening(driver, path, count)
    stalls = [driver.take_stall()]
    plain = (plain + baseline(path)) / 2
    search = measure_search(driver, panel)
    stalls += [driver.take_stall(), measure_verifying(driver, panel)]
    close_panel(panel)
    peak = memory.peak_megabytes()
    panel, _, reopen, recheck = measure_opening(driver, path, count)
    stalls.append(driver.take_stall())
    close_panel(panel)
    figures = {
        "baseline s": f"{plain:.2f}",
        "first rows s": f"{first:.2f}",
        "index s": f"{whole:.2f} ({whole / plain:.1f} times the baseline)",
        "reopen / recheck s": f"{reopen:.2f} / {recheck:.2f}",
        "search ms, median / worst": search,
        "stall ms: index / search / verify / reopen": " / ".join(map(str, stalls)),
        "memory MB": peak,
    }
    for name, figure in figures.items():
        print(f"  {name:<44}{figure}")


def main(words):
    if words[:1] == ["--measure"]:
        return measure(Path(words[1]), int(words[2]))
    for count in map(int, words or (10_000, 100_000)):
        for form in ("folder", "jsonl"):
            with tempfile.TemporaryDirectory(prefix="fmgui-benchmark-") as scratch:
                path = write(count, form, Path(scratch))
                print(f"{count:,} records, {form}", flush=True)
                command = [sys.executable, "-m", __spec__.name, "--measure", str(path), str(count)]
                subprocess.run(command, check=True, env={**os.environ, "FMGUI_HOME": f"{scratch}/home"})
    return None


if __name__ == "__main__":
    main(sys.argv[1:])
