mainland = [[0, 1], [8, 0], [9, 5], [2, 6], [0, 1]]
lake = [[3, 2], [3, 4], [5, 4], [5, 2], [3, 2]]
east_isle = [[11, 2], [14, 3], [12, 5], [11, 2]]
north_isle = [[3, 8], [6, 8], [4, 11], [3, 8]]

check("polygon with a hole", solve({"type": "Polygon", "coordinates": [mainland, lake]}), [0, 0, 9, 6])
check("one part", solve({"type": "MultiPolygon", "coordinates": [[east_isle]]}), [11, 2, 14, 5])
check("two parts", solve({"type": "MultiPolygon", "coordinates": [[mainland, lake], [east_isle]]}), [0, 0, 14, 6])
check("the middle part reaches furthest", solve({"type": "MultiPolygon", "coordinates": [[mainland], [north_isle], [east_isle]]}), [0, 0, 14, 11])
