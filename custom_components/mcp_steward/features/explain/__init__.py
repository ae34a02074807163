"""Why an entity is as it is, and why an automation did or did not run."""
