"""Shared by the pictures that show an input as items, with the answer and the trace drawn on them."""
