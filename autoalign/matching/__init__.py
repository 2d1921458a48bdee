"""The rounds of the full method, and the links that they end with."""
