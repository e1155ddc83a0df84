"""The four stages, and the judges."""
