"""The catalog's fixtures, for the work that fills it."""

from tests.catalog.conftest import later, library, store

__all__ = ["later", "library", "store"]
