"""`python -m fmgui`."""

from fmgui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
