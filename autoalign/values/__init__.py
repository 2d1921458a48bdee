"""Parsers of values as people write them, for graphs and tables alike."""
