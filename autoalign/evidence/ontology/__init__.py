"""Evidence from types and axioms."""
