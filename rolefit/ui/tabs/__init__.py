"""A module per tab, each with `show(page)`."""
