"""What the servers and their clients share."""
