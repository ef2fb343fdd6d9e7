"""An index of many cases that can always be rebuilt, and the lists that are drawn from it.

`indexing.index` has `scan` read the files that changed, and keeps their cases in `database.Catalog`. A
`snapshot.CatalogSnapshot` holds the open ones in memory. `library.Library` adds their `results` and reviews,
and answers a `query.Query`. Nothing here runs a case.
"""
