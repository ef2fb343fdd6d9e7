"""Runs a project's tests under pytest, and watches their calls into the module under study.

pytest alone says whether a test passes. Start reading at `suite.py`.
"""
