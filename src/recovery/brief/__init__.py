"""What a newcomer to the work needs to know, in its several forms."""
