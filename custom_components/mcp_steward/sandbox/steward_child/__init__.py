"""The sandbox's child process. It runs as a top-level package, so it imports nothing of ours."""
