"""rolefit ranks resumes against a job, with a quote for every claim."""

__version__ = "0.1.0"
