"""The kinds of evidence: the ways in which two entities are compared. kinds.py lists them."""
