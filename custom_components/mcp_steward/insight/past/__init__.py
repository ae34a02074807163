"""What has happened in the home, and why."""
