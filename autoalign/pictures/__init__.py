"""Entities' pictures, and the vision model that compares them."""
