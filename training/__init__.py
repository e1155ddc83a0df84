"""The scripts that fit every number that rolefit ships. They are not in the wheel; see docs/training.md."""
