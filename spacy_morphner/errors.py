"""The error that stands for a user's mistake."""


class InputError(ValueError):
    """Bad input or a bad setting. The message names the place and the remedy."""
