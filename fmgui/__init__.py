"""A desktop inspector for Failure Map cases."""

__version__ = "0.1.0"
