"""Read a file's bytes into the text that a person would see, with any hidden text kept apart.

`extract` tells the format (`formats`) and calls that format's reader, which returns a `model.Document`. The readers of
DOCX, ODT, RTF and HTML collect styled text in a `flow.Flow`. PDFs and scans place words on pages, which `pdf` puts in
reading order. `containers` opens ZIPs and e-mails, and `parts` cuts one person out of a file that several share.
Readers parse untrusted files, so run them in a `pool.ReaderPool`.
"""

READER_VERSION = 4
"""Goes up whenever a reader may give other text for the same bytes, so that stored readings are redone."""
