"""The one error and the one warning that lmteach raises."""


class LmteachError(ValueError):
    """A refusal: it says what is wrong, where, and what to do."""


class LmteachWarning(UserWarning):
    """Part of a result is NaN because the data do not determine it."""
