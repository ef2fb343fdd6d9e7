def solve(votes):
    field = range(len(votes))
    wins = [sum(votes[i][j] > votes[j][i] for j in field if j != i) for i in field]
    for candidate in field:
        if wins[candidate] == len(votes) - 1:
            return candidate
    return None
