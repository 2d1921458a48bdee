"""The result of a run, and its saved form."""
