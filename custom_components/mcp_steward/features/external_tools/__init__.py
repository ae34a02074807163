"""The tools of other integrations, offered beside ours."""
