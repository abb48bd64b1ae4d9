"""What the explorer shows, as plain data."""
