"""Caps on what one child may use, where the system has them."""

from __future__ import annotations

import sys

from fmgui.worker.child import Request

_MAX_OPEN_FILES = 128

if sys.platform == "win32":

    def apply_limits(request: Request) -> None:
        """Windows has none. fmgui still watches the time and the output from outside."""

else:
    import resource

    def apply_limits(request: Request) -> None:
        for kind, wanted in (
            (resource.RLIMIT_AS, request["memory"]),
            (resource.RLIMIT_FSIZE, request["file_size"]),
            (resource.RLIMIT_CPU, request["seconds"]),  # for when nobody is left to watch the clock
            (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            try:  # noqa: SIM105 (this runs in every child)
                resource.setrlimit(kind, (wanted, wanted))
            except (ValueError, OverflowError):
                pass  # a lower limit is in force already, or macOS does not keep this one
