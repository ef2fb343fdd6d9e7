"""Matrices, head-to-head counts and ranked ballots."""
