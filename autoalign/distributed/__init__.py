"""Graphs that do not fit in memory: Ray cuts them into shards, and runs the ordinary pipeline on each."""
