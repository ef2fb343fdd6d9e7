"""What differs: between stages' results, values, sources and traces."""
