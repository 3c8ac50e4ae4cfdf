"""The brief: its data, and its text for a host, a terminal or `status`."""
