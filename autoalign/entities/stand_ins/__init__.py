"""Nodes that stand in for an entity, such as redirects and label nodes."""
