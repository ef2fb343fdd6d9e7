def means(values, size=2):
    for start in range(len(values) - size):
        yield sum(values[start : start + size]) / size
