"""The failures that a user can mend."""


class RolefitError(Exception):
    """An expected failure. Its message names the cause and the remedy, and is shown without a traceback."""
