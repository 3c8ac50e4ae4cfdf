"""Adopting task files, hosts' past sessions and handoffs."""
