"""Picks the variables to draw of a run and its reference, and reads their values at any step.

`watcher.Watch` is the way in. It shows a variable by one of four means, none of which knows an algorithm:

    marks      a name on the part of the input that the variable holds
    variable   its value beside the reference's
    history    its value iteration by iteration; for a tally, with the number that it is compared with
    choice     the contenders of the `min`, `max` or `sorted` that set it
"""
