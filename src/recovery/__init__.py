"""Makes AI coding sessions recoverable. These modules are private; the CLI is the interface."""

__version__ = "0.3.0"
