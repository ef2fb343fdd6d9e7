check("two candidates", solve([[0, 5], [4, 0]]), [[0, 5], [0, 0]])
check("a tie is no link", solve([[0, 3], [3, 0]]), [[0, 0], [0, 0]])
check("a cycle of three", solve([[0, 8, 3], [1, 0, 7], [6, 2, 0]]), [[0, 8, 7], [6, 0, 7], [6, 6, 0]])
check(
    "a chain against the numbering",
    solve([[0, 5, 5, 9], [5, 0, 3, 5], [5, 7, 0, 2], [1, 5, 8, 0]]),
    [[0, 7, 8, 9], [0, 0, 0, 0], [0, 7, 0, 0], [0, 7, 8, 0]],
)
check(
    "a chain that doubles back",
    solve([[0, 8, 5, 5], [2, 0, 5, 6], [5, 5, 0, 1], [5, 4, 9, 0]]),
    [[0, 8, 6, 6], [0, 0, 6, 6], [0, 0, 0, 0], [0, 0, 9, 0]],
)
