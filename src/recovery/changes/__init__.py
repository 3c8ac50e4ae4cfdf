"""The record joined to git's commits and to specs."""
