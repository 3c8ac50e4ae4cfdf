"""Editing hosts' config files, and checking that the result works."""
