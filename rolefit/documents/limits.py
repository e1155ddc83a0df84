"""Limits on the size of a file and the time to read it. Each lies well above what a real application needs."""

MIB = 1024 * 1024

FILE_BYTES = 50 * MIB
"""A document, on its own or unpacked from a container. Ten pages scanned in colour take about 20 MB."""
XML_BYTES = 32 * MIB
"""The unpacked text parts of one DOCX or ODT. A tree takes ten times that in memory; a long CV has under 2 MB."""
PAGES = 500
"""A resume book of 200 people. A senior academic's CV, with every publication, runs to about 60."""
OCR_PAGES = 30
"""At a second or two each, these fit into SECONDS on a busy laptop."""
PAGE_CHARACTERS = 100_000
"""A dense page has 8,000."""
IMAGE_PIXELS = 120_000_000
"""Above a phone's camera, and above A4 at 600 dpi."""
SECONDS = 120.0

MEMBERS = 50_000
"""The files in one container, nested ones included, or the people in one export."""
CONTAINER_DEPTH = 4
"""A ZIP of mailboxes, whose messages carry a ZIP."""
NESTED_BYTES = 200 * MIB
"""A message, or a container inside another. These are held in memory to be opened."""
UNPACKED_RATIO = 200
"""How many times its own size a container may unpack to, past NESTED_BYTES. Text packs about 5 to 1, a bomb 1,000."""
