"""Links, and the files in which people and other tools keep them."""
