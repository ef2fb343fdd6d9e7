def means(values, size=2):
    for start in range(len(values) - size + 1):
        yield sum(values[start : start + size]) / size
