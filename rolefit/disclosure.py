"""The notices that nobody may miss."""


class Disclosure(str):
    """A notice that says that text leaves this machine. The app shows it on every page, and not behind a button."""
