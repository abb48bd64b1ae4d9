"""What the explorer shows of a model, as plain data."""
