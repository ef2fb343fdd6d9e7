# N is the number of the variant.
group("from FA-12781")
check("three candidate cycle has no winner", solve([[0, N + 1, 0], [0, 0, N + 1], [N + 1, 0, 0]]), None)
check("head to head tie disqualifies", solve([[0, N, N + 1], [N, 0, N + 1], [0, 0, 0]]), None)
check("strict winner need not be first", solve([[0, 0, N], [N + 1, 0, N + 1], [0, 0, 0]]), 1)
check("single candidate", solve([[0]]), 0)
check("all contests tied", solve([[0, N, N], [N, 0, N], [N, N, 0]]), None)
check("two candidate strict contest", solve([[0, N], [N + 1, 0]]), 1)

group("added")
check("most wins but not all", solve([[0, 0, 0], [0, 0, 0], [0, 1, 0]]), None)
