"""The data that stages pass to each other, and the arithmetic on it."""
