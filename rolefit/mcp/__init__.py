"""The Model Context Protocol: revisions, lifecycle, tools, server and client. It knows nothing of resumes or files."""
