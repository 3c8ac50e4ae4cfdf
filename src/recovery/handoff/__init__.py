"""Handing work over to another clone: writing the file, reading it, and merging it."""
