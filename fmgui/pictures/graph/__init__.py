"""Nodes joined by arcs."""
