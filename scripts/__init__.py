"""Development tools: the demo house and what sets it up."""
