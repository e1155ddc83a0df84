"""Text to sections, identity, dated jobs and skills."""
