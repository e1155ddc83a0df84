"""Parse XML safely, and read it by local names, since the variants of an office format differ in their namespaces."""

from lxml import etree

from rolefit.documents import limits
from rolefit.documents.model import DocumentError

Element = etree._Element


def parse(data: bytes) -> Element:
    """Return the tree of UTF-8 or self-describing XML. No entity is expanded, and nothing is fetched."""
    if len(data) > limits.XML_BYTES:
        raise too_much_markup()
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        raise DocumentError("The document is damaged or cut short. Ask for another copy.") from None
    if next(root.iter(etree.Entity), None) is not None:
        raise DocumentError("The document uses XML entities, which are not read. Ask for it as a PDF.")
    return root


def too_much_markup() -> DocumentError:
    return DocumentError(
        f"The document unpacks to over {limits.XML_BYTES // limits.MIB} MB. Ask for a PDF.", "too_large"
    )


def name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def child(element: Element | None, *names: str) -> Element | None:
    """Return the element at the end of this path of local names."""
    for each in names:
        if element is not None:
            element = next(element.iterchildren(f"{{*}}{each}"), None)
    return element
