"""Access to Home Assistant, with every use of its non-public internals."""
