ramp = [1, 2, 3, 5]

check("pairs", means(ramp), [1.5, 2.5, 4])
check("triples", means(ramp, size=3), (2, 3.3333333), variants=[2])

group("scaled")
check("one window", means([N, -N]), [0], variants=[1, 2])
