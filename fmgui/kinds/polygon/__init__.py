"""Points, lines, rings and polygons."""
