"""Inputs and their links in, one graph or one table out."""
