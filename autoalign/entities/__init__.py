"""What a graph says of each node: its names, types and values, and whether it may be linked."""
