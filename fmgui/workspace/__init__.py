"""What is stored: the catalog, which can be rebuilt, and the reviews, which cannot."""
