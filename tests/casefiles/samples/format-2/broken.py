def share(totals, name, people):
    return totals[name] // people
