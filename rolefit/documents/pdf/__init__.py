"""Read a PDF's visible text in reading order.

`reader` takes each page through these steps: `glyphs` reads its characters, `words` groups them, `visibility` sets the
hidden ones apart, `lines` joins the rest, `layout` orders columns and labels, and `pages` assembles the document.
Words from OCR enter at `lines`.
"""
