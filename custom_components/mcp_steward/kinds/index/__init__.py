"""The index of the objects of every kind: what each one names, and where that is written."""
