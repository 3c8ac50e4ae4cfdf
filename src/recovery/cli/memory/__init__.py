"""The commands of project memory, one module each."""
