"""Times whole installed commands against a bare interpreter start. See docs/performance.md."""
