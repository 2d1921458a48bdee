"""Saved runs, and what lets a person check one: the summary, explanations and the report."""
