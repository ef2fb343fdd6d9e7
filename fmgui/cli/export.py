"""`fmgui export`: one case as a self-contained record in the archive's JSON form."""

import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fmgui.cli.options import Inputs, add_paths
from fmgui.cli.status import CommandError, Status
from fmgui.intake import to_record, watched_files


def configure(parser: ArgumentParser) -> None:
    add_paths(parser, one=True)
    parser.add_argument(
        "-o", "--output", metavar="FILE.json", type=Path, required=True, help="where to write"
    )


def run(args: Namespace) -> Status:
    inputs = Inputs(args)
    case = inputs.only()
    output: Path = args.output
    text = json.dumps(to_record(case), indent=1, ensure_ascii=False) + "\n"
    try:
        if output.exists() and any(path.exists() and output.samefile(path) for path in watched_files(case)):
            raise CommandError(f"{output} is what the case was read from: choose another file")
        # Half a surrogate pair becomes the same escape that JSON has for it.
        _write(output, text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise CommandError(f"cannot write {output}: {error.strerror}") from error
    return inputs.status


def _write(path: Path, data: bytes) -> None:
    """A file that is already there survives a write that fails."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
