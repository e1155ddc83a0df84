"""PDFium's functions that are called for each character or object of a page, with little cost for each call.

They convert no argument, which is most of the cost of a call through ctypes. So pass only an `int` that fits a C int,
or an object of ctypes. An address must be wrapped in `c_void_p`.
"""

import ctypes
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import pypdfium2.raw as pdfium
from numpy.typing import NDArray


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None  # type: ignore[assignment]
    return bare


code_point = _unchecked(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
is_generated = _unchecked(pdfium.FPDFText_IsGenerated)
loose_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
matrix = _unchecked(pdfium.FPDFText_GetMatrix)
origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
font_info = _unchecked(pdfium.FPDFText_GetFontInfo, ctypes.c_ulong)
font_size = _unchecked(pdfium.FPDFText_GetFontSize, ctypes.c_double)
object_of = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_size_t)
"""The address of the object that draws a character, or 0."""
object_at = _unchecked(pdfium.FPDFPage_GetObject, ctypes.c_size_t)
object_type = _unchecked(pdfium.FPDFPageObj_GetType)
bounds = _unchecked(pdfium.FPDFPageObj_GetBounds)
fill_colour = _unchecked(pdfium.FPDFPageObj_GetFillColor)
render_mode = _unchecked(pdfium.FPDFTextObj_GetTextRenderMode)


def each_row(array: NDArray[Any]) -> Iterator[Any]:
    """Pointers to the rows of an array, for PDFium to write to."""
    return map(ctypes.byref, repeat(ctypes.c_char.from_buffer(array.data)), range(0, array.nbytes, array[:1].nbytes))
