"""Graphs that do not fit in memory: Ray partitions them into shards, and runs the ordinary pipeline on each."""
