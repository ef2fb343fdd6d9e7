"""What runs in the child process: the standard library only, on any Python from 3.10."""
