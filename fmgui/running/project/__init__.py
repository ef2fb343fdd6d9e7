"""Runs a case that was made from a project's tests. Start reading at `suite.py`."""
