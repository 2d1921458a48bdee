"""What lets a person check a run: the summary, explanations and the report."""
