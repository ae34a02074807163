"""Teaching a model how to write a kind, a service call, a trigger or a condition."""
