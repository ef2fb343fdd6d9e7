"""Makes a case from someone's project, and keeps the way back to it. Start reading at `importing.py`."""
