def solve(geometry):
    polygons = geometry["coordinates"]
    if geometry["type"] == "Polygon":
        polygons = [polygons]
    outlines = [rings[0] for rings in polygons[:1]]
    xs = [point[0] for ring in outlines for point in ring]
    ys = [point[1] for ring in outlines for point in ring]
    return [min(xs), min(ys), max(xs), max(ys)]
