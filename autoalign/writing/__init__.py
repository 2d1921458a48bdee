"""Files out: links and merged graphs."""
