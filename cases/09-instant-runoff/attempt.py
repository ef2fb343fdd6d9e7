def solve(ballots):
    standing = {name for ballot in ballots for name in ballot}
    while len(standing) > 1:
        tally = dict.fromkeys(sorted(standing, reverse=True), 0)
        for ballot in ballots:
            choices = [name for name in ballot[:3] if name in standing]
            if choices:
                tally[choices[0]] += 1
        standing.remove(min(tally, key=tally.get))
    return standing.pop()
