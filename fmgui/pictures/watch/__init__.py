"""Draws what two runs hold at one step: `names` on the input's picture, and `details` beside it."""
