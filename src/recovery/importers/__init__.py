"""Importing task files, and past prompts from hosts' session files."""
