"""Finding which objects refer to which entities, devices, places and services."""
