"""Looking for what is wrong in a home, or in a draft."""
