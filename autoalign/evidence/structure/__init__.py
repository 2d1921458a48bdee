"""Evidence from edges, and from the facts that two entities share."""
