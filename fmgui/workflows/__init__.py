"""What joins several parts: checking many cases, signing, starting a case and trying attached work."""
