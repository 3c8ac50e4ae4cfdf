"""Finding things in the record, and showing one of them whole."""
