"""Duplicates, and any number of inputs: the runs on each pair of inputs, joined into clusters."""
