"""Finds what each node is called: by its labels, the parts of its name, its IRI or what its code stands for."""
