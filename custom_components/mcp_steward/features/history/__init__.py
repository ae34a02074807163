"""What has happened in the home: recorded states, the logbook, logs, traces and live events."""
