"""The record of a period, as a report that a lead can read and check."""
