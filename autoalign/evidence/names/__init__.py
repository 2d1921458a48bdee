"""Evidence from names: their spelling, wording, sound and meaning."""
