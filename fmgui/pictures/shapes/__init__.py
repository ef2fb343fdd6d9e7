"""Points, lines and polygons in a plane."""
