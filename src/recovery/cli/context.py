"""The commands' way into the store, with its warnings sent to stderr."""

from recovery.cli.output import warn
from recovery.operations.access import StoreAccess

access = StoreAccess(warn)
