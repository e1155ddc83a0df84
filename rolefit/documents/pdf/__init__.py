"""PDF: characters to words, the visible ones to lines, and lines to reading order."""
