"""The LLM as a second judge of the shortlist, and the guards on what it says."""
