"""The one way to edit case code, for the audit's wrong versions and for the search for a repair.

`operators.py` lists every edit operator with its cost. The operators themselves are in `signs.py`,
`names.py`, `constants.py`, `calls.py`, `containers.py`, `conditions.py`, `statements.py` and `templates.py`.
All this runs in the child, so that case code is parsed by the interpreter that runs it.
"""
