"""Type sets, type alignment and the predicate proximity graph."""
