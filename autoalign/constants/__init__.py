"""The figures that the full method does not learn from the data, each with its reason."""
