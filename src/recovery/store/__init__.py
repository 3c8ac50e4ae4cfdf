"""The files under .recovery/ and how each is safely written."""
