"""Prompt files, installed with the package."""
