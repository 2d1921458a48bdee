"""Saved runs, explanations and the report page."""
