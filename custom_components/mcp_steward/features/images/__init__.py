"""Pictures from cameras, image entities and dashboards."""
