"""The predicate, attribute and structure modules, and neighbourhood matching."""
