"""The tools that list, read, change and operate objects of any kind."""
