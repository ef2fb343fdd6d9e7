"""State and background tasks, with no widgets. Panels show them."""
