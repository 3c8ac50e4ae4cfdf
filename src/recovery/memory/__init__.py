"""Decisions, failures, ideas and facts: what outlasts the board and is shared through git."""
