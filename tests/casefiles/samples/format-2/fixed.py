def share(totals, name, people):
    if people < 1:
        raise ValueError("nobody to share among")
    return totals[name] // people
