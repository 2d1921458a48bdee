"""Candidates, fusion, assignment and confidence."""
