square = [[0, 0], [12, 0], [12, 12], [0, 12], [0, 0]]
pond = [[2, 2], [2, 5], [5, 5], [5, 2], [2, 2]]
yard = [[7, 3], [7, 9], [10, 9], [10, 3], [7, 3]]
diamond = [[5, 0], [10, 5], [5, 10], [0, 5], [5, 0]]
frame = [[-5, -5], [20, -5], [20, 20], [-5, 20], [-5, -5]]

group("from FA-70401")
check("control #0", solve([[1, 1], [square, pond, yard]]), "interior", variants=[1])
check("control #1", solve([[3, 3], [square, pond, yard]]), "exterior", variants=[1])
check("control #2", solve([[8, 5], [square, pond, yard]]), "exterior", variants=[1])
check("control #3", solve([[6, 6], [square, pond, yard]]), "interior", variants=[1, 2])
check("control #4", solve([[12, 6], [square, pond, yard]]), "boundary", variants=[1, 2])
check("control #5", solve([[0, 0], [square, pond, yard]]), "boundary", variants=[1, 2])
check("control #6", solve([[2, 3], [square, pond, yard]]), "boundary", variants=[2, 3])
check("control #7", solve([[7, 9], [square, pond, yard]]), "boundary", variants=[2, 3])
check("control #8", solve([[8, 9], [square, pond, yard]]), "boundary", variants=[2, 3])
check("control #9", solve([[11, 11], [square, pond, yard]]), "interior", variants=[3, 4])
check("control #10", solve([[13, 5], [square, pond, yard]]), "exterior", variants=[3, 4])
check("control #11", solve([[-1, 12], [square, pond, yard]]), "exterior", variants=[3, 4])
check("control #12", solve([[6, 12], [square, pond, yard]]), "boundary", variants=[4, 5])
check("control #13", solve([[5, 2], [square, pond, yard]]), "boundary", variants=[4, 5])
check("control #14", solve([[4, 2], [square, pond, yard]]), "boundary", variants=[4, 5])
check("control #15", solve([[6, 2], [square, pond, yard]]), "interior", variants=[5])
check("control #16", solve([[9, 3], [square, pond, yard]]), "boundary", variants=[5])
check("control #17", solve([[10, 12], [square, pond, yard]]), "boundary", variants=[5])
check("regression #38", solve([[2, 5], [diamond]]), "interior", variants=[1, 5])
check("regression #39", solve([[4, 5], [diamond]]), "interior", variants=[1, 2])
check("regression #41", solve([[7, 5], [diamond]]), "interior", variants=[2, 3])
check("regression #42", solve([[2, 5], [frame, [[5, 0], [0, 5], [5, 10], [10, 5], [5, 0]]]]), "exterior", variants=[3, 4])
check("control #43", solve([[5, 5], [diamond]]), "interior", variants=[4, 5])

group("added")
check("beside a slanted edge", solve([[1, 1], [diamond]]), "exterior")
check("level with the top corner", solve([[2, 10], [diamond]]), "exterior")
check("inside a clockwise ring", solve([[1, 1], [[[0, 0], [1, 2], [2, 0], [0, 0]]]]), "interior")
check("in one arm of a notched ring", solve([[1, 3], [[[0, 0], [6, 0], [6, 6], [3, 2], [0, 6], [0, 0]]]]), "interior")
check("in line with an edge, past its end", solve([[0, 0], [[[0, 1], [1, 0], [0, 2], [0, 1]]]]), "exterior")
check("left of a sliver", solve([[0, 1], [[[0, 0], [1, 1], [3, 2], [0, 0]]]]), "exterior")
check("level with the bottom corner", solve([[0, 0], [[[0, 1], [1, 1], [1, 0], [0, 1]]]]), "exterior")
check("left of a notched ring", solve([[-1, 3], [[[0, 0], [6, 0], [6, 6], [3, 2], [0, 6], [0, 0]]]]), "exterior")
# A float cannot tell this crossing from the point.
check("a hair inside a long edge", solve([[2**27 - 1, 1], [[[0, 0], [2**27 - 1, 0], [2**27, 2**27], [0, 0]]]]), "interior")
