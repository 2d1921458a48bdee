"""RDF in: reading, the integer-array graph, names and literal values."""
