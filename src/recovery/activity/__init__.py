"""What agents did, as their hosts report it: one prunable stream per session, outside the log."""
