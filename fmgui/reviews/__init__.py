"""What reviewers make and must not lose: sign-offs, notes, local repairs and added fixtures.

A sign-off is written by `Store.sign`, in store.py.
"""
