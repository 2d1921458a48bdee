"""Tables as input: a node a row, a predicate a column."""
