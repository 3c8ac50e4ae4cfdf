"""The `recover hook` command: one handler per event behind one error boundary."""
