"""The command line: one module a command, imported only when it is called."""

import argparse
import errno
import glob
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from fmgui import __version__
from fmgui.casefiles import LoadError
from fmgui.cli.status import CommandError, Status, report_unreadable, say
from fmgui.files import FileError
from fmgui.log import CallingHandler, logging_on, notices_shown

COMMANDS = {
    "verify": "run cases and say whether they reproduce",
    "audit": "look for what a green grid hides",
    "suggest": "search for a repair",
    "explain": "say where and why a case goes wrong",
    "draw": "save the picture of a fixture",
    "list": "list or search cases",
    "export": "write a case as a self-contained JSON record",
    "new": "start a case of your own",
    "sign": "sign a case off",
    "dismiss": "dismiss a finding, or set a verdict aside",
    "adopt": "see, run or use what a reviewer attached",
    "reviews": "show, export or import sign-offs",
    "report": "write an HTML, Markdown or CSV report",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Windows would write to a pipe or a file in the local code page.
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = [*(sys.argv[1:] if argv is None else argv)]  # here, `list` is the command's module
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        summary = COMMANDS[name]
        parser = argparse.ArgumentParser(f"fmgui {name}", description=f"{summary[0].upper()}{summary[1:]}.")
    else:
        name, parser = "window", _window_parser()
    command = importlib.import_module(f"fmgui.cli.{name}")
    parser.register("type", Path, _path)
    command.configure(parser)
    parser.add_argument("--verbose", action="store_true", help="print the log on standard error too")
    args = parser.parse_intermixed_args(words)
    if "paths" in args:
        args.paths = [match for path in args.paths for match in _matches(path)]
    with logging_on(name, CallingHandler(say) if args.verbose else None), notices_shown(say):
        return _run(command.run, args)


def _run(command: Callable[[argparse.Namespace], int], args: argparse.Namespace) -> int:
    """Run a command, and turn each expected error into a message and an exit status."""
    try:
        status = int(command(args))
        sys.stdout.flush()
    except LoadError as error:
        report_unreadable(error, args)
        return Status.BAD_INPUT
    except (CommandError, FileError) as error:
        say(str(error))
        return Status.BAD_INPUT
    except KeyboardInterrupt:
        say("interrupted")
        return Status.INTERRUPTED
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        # The reader left, as `head` does. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.READER_LEFT
    return status


def _is_closed_pipe(error: OSError) -> bool:
    as_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return as_on_windows or isinstance(error, BrokenPipeError)


def _matches(path: Path) -> list[Path]:
    """The paths that `*` and `?` stand for, since Windows's shells leave that to the program."""
    found = [] if os.path.lexists(path) else glob.glob(str(path).replace("[", "[[]"), recursive=True)
    return [Path(name) for name in sorted(found)] or [path]


def _path(text: str) -> Path:
    # An unset shell variable would otherwise stand for the working folder, and all code below it would run.
    if not text:
        raise argparse.ArgumentTypeError("the name is empty")
    if text == "-":
        advice = "name a file" if sys.platform == "win32" else "use /dev/stdin or /dev/stdout"
        raise argparse.ArgumentTypeError(f"'-' names no file here: {advice}")
    return Path(text)


def _window_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<9} {summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "fmgui",
        description="Inspect Failure Map cases. With no command, open the window.",
        epilog=f"commands (fmgui COMMAND --help says more):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"fmgui {__version__}")
    return parser
