"""Plain, frozen data that every other package shares."""
