"""Draws scenes: on screen through pyqtgraph, and into PNG and SVG."""
