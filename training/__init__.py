"""The scripts that fit the models that rolefit ships. They are not in the wheel; see docs/training.md."""
