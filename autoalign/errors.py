"""The one error that users are meant to see."""


class AutoAlignError(Exception):
    """A fault in the input, the options or the environment. Its message names the cause."""
