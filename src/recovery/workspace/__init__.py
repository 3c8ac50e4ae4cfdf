"""The one-writer transaction, and the operations that span a whole store."""
