"""Files of links and decisions, in and out."""
