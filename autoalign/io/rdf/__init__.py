"""RDF in all its syntaxes, in and out."""
