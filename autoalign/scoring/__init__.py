"""From the evidence to a probability for each pair."""
