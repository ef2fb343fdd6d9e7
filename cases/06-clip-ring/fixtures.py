box = [[0, 0], [8, 0], [8, 4], [0, 4], [0, 0]]
kite = [[0, 3], [3, 0], [9, 3], [3, 6], [0, 3]]

check("nothing to cut", solve(box, 10), box)
check("box cut in two", solve(box, 5), [[0, 0], [5, 0], [5, 4], [0, 4], [0, 0]])
check("tip cut off", solve(kite, 7), [[0, 3], [3, 0], [7, 2], [7, 4], [3, 6], [0, 3]])
check("cut through two vertices", solve(kite, 3), [[0, 3], [3, 0], [3, 6], [0, 3]])
check("cut between whole numbers", solve([[0, 0], [3, 1], [0, 4], [0, 0]], 1), [[0, 0], [1, 1 / 3], [1, 3], [0, 4], [0, 0]])
