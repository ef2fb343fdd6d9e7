"""Cases as reviews hold them: what is signed, which case an entry is about, and the review export.

`content` is what a sign-off is about, and `identity` tells which contents are of one case. `records` is the
format of an entry, `export_file` reads a file of them, and `signed_case` builds the case that one holds.
"""
