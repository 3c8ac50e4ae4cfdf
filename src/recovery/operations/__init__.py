"""What the commands do, as functions that return data. Nothing here prints or knows click."""
