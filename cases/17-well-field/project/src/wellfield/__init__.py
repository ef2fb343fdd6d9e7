"""Protected areas around wells. Coordinates are in metres."""
