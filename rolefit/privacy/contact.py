"""Finds e-mail addresses, phone numbers and links in text, whoever they belong to."""

import re
from collections.abc import Collection, Iterator

from rolefit.resume.dates import find_period
from rolefit.resume.lexicon import fold
from rolefit.resume.lines import Range

_MAILBOX = re.compile(r"\w[\w.%+'-]{0,63} ?$")
_DOMAIN = re.compile(r" ?(?:[^\W_][\w-]{0,62}\.){1,6}(?:[a-z]{2,24}|[A-Z]{2,24}|[A-Z][a-z]{1,23})")
_WRAPPED = re.compile(r"(?P<head>[\w.-]{0,63}) ?\n *(?P<rest>[a-z\d.-]{1,63})(?= *(?:\n|$)| [(|])")
_MAILBOX_ABOVE = re.compile(r"(?<![^\n\t: ])(?:[a-z\d]+[._][a-z\d._-]*)(?<=[\w.-]{14})\n\Z")
_ENDING = re.compile(r"\.(?:com|org|net|edu|gov|info|biz|dev|app|mail|email|[a-z]{2})$", re.IGNORECASE)
_AT = re.compile(r"@|\[at[\])]|\(at[\])]")
_SPACER = r" ./\-‐‑–\xa0"
_DIGITS = re.compile(
    rf"[+(0-9\u0660-\U0001ffff](?=[\d()+{_SPACER}]{{6}})"  # a shortcut past all other text, three times as fast
    rf"(?<=[+(\d])(?:[\d()+]|[{_SPACER}]{{1,3}}(?=[\d(])){{6,40}}"
)
_EXTENSION = re.compile(r",? ?(?:x|ext\.?) ?\d{1,5}\b", re.IGNORECASE)
_COUNTED = re.compile(r" [a-z]{3,20}(?![\w@.:])")  # "1200000 records"
_YEAR = r"(?:19|20)\d\d"
_DATE = rf"(?:(?:\d\d?[./-] ?){{0,2}}{_YEAR}|{_YEAR}(?:[./-]\d\d?){{1,2}}|\d\d?[./]\d\d(?:[./]\d\d)?)"
_NOT_A_PHONE = re.compile(
    rf"\(?{_DATE}(?:[ ()/–-]{{1,4}}{_DATE})*\)?(?: \(?\d\d?)?"  # dates
    # amounts, postcodes and IP addresses
    r"|[1-9]\d{0,2}(?:\.\d{3}){2,}|[1-9]\d?(?: \d{3}){2}|\d{5}-\d{3,4}|\d+\.\d+|\d{1,3}(?:\.\d{1,3}){3}"
    r"|[1-9]\d\d 000 000"  # other numbers of this shape are Spanish or Polish phones
    r"|[1-9]\d{0,3}00 ?[/–-] ?[1-9]\d{0,3}00|\d{4,5} ?/ ?\d{4,5}"  # 500-1000, 9001/14001
    r"|\d+\.\d+/[\d/]+|([1-9])\d{3,5} ?[–-] ?\1\d{3,5}"  # versions, page ranges
)
_TWO_DIGIT_COUNTRY = re.compile(r"2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]")  # ITU-T E.164
_LINK_MARK = re.compile(r"://|www\.|\.(?:com|org|net|io|dev|me|co|in|de|fr|app|ai|ee|ly|gl|be)/")
_LINK_START = re.compile(r"[\w.-]{0,80}$")
_LINK_END = re.compile(r"""[^\s|,;<>()\[\]"•·]{0,400}(?:(?<=\w-)\n[\w/-]{1,80})?""")  # perhaps wrapped
_NOT_A_LINK = re.compile(r"(?:asp|ado|vb|c#)?\.net/|socket\.io/")
_LIKE_AN_ADDRESS = re.compile(r"(?<![^\s(<“\"|,;:])[^\s(<“\"|,;:]+@[\w-]+(?:\.[\w-]+)+")  # a scan misreads some letters
_LIKE_A_LINK = re.compile(r"(?:https?://|www\.|\b(?:linkedin|github|gitlab|xing)\.com/)[^\s”\"<>)]+")
_LIKE_A_PHONE = re.compile(r"[+(]{0,2}\d(?:[ ./()\-–]{0,2}\d){6,}")
_SHORT_NUMBER = re.compile(r"(?<![\w$€£.,/-])\d(?:[ .-]?\d){5,}(?![\w%])")
_BARE_DOMAIN = re.compile(
    r"(?<![\w@.-])(?:[\w-]{1,63}\.){0,2}?(?P<label>[a-z][\w-]{2,62})\.(?:co\.[a-z]{2}|com(?:\.[a-z]{2})?|org|net|io|dev|me"
    r"|co|ai|app|xyz|info|blog|site|tech|design|page|online|studio|art|name|eu|uk|ie|de|fr|es|it|nl|pl|ch|se|ca|us|in)\b"
)


def possible_contacts(text: str, phones: Collection[str] = ()) -> list[Range]:
    """Every contact that blinding finds, and whatever else looks like one.

    Blinding must be sure, since a number blanked in error changes a score. Hiding may err on the safe side.
    """
    folded = fold(text)
    found = [*email_ranges(text), *phone_ranges(text), *link_ranges(folded)]
    found += [like.span() for like in _LIKE_AN_ADDRESS.finditer(text)] if "@" in text else []
    found += [like.span() for like in _LIKE_A_LINK.finditer(folded)] if "/" in text or "www" in folded else []
    found += [like.span() for like in _LIKE_A_PHONE.finditer(text) if _may_be_phone(like[0])]
    return found + known_phones(text, phones)


def _may_be_phone(number: str) -> bool:
    digits = re.sub(r"\D", "", number)
    dates_or_amount = len(re.findall(rf"(?<!\d){_YEAR}(?!\d)", number)) > 1 or digits.endswith("000000")
    return len(digits) >= 9 and (number.startswith("+") or not dates_or_amount)


def known_phones(text: str, phones: Collection[str]) -> list[Range]:
    """Where one of these numbers stands, with or without its codes."""
    found = _LIKE_A_PHONE.finditer(text)
    return [each.span() for each in found if any(phone[-7:] in re.sub(r"\D", "", each[0]) for phone in phones)]


def short_numbers(text: str) -> list[Range]:
    """Six digits or more that are no date or round amount. In a note, a local number comes with no code or label."""
    found = _SHORT_NUMBER.finditer(text)
    return [each.span() for each in found if not _NOT_A_PHONE.fullmatch(each[0]) and not each[0].endswith("000")]


def personal_domains(text: str, names: Collection[str], tools: Collection[str]) -> list[Range]:
    """Each site with no www or path that bears one of the names, or that is in lower case and is none of the tools.

    A company or a product has capitals, as in "Booking.com" and "ASP.NET".
    """
    return [
        found.span()
        for found in _BARE_DOMAIN.finditer(fold(text) if "." in text else "")
        if not _NOT_A_LINK.match(f"{found[0]}/")
        if any(name in found[0] for name in names if len(name) > 3)
        or (text[slice(*found.span())].islower() and found["label"] not in tools)
    ]


def find_emails(text: str) -> list[str]:
    """Each address once, in order of appearance."""
    unique: dict[str, str] = {}
    for start, end in email_ranges(text):
        address = clean_email(text[start:end])
        unique.setdefault(address.lower(), address)
    return list(unique.values())


def clean_email(written: str) -> str:
    return "".join(_AT.sub("@", written).split())


def email_ranges(text: str) -> Iterator[Range]:
    for at in _AT.finditer(text):
        domain = _DOMAIN.match(text, at.end())
        end = _wrapped_end(text, at.end(), domain) or (domain and domain.end())
        mailbox = end and _MAILBOX.search(text, max(0, at.start() - 65), at.start())
        if not end or not mailbox:
            continue
        start = at.start() if "\n" in text[mailbox.end() : at.start()] else mailbox.start()
        above = _MAILBOX_ABOVE.search(text, max(0, start - 65), start)
        start = above.start() if above and not _ENDING.search(above[0].strip()) else start
        spaced = mailbox[0].endswith(" ") or text.startswith(" ", at.end())
        is_address = not spaced or at[0] != "@" or (mailbox[0].islower() and "." in mailbox[0])  # not "Chef @ Inn.com"
        if is_address and start < at.start():
            yield start, end


def _wrapped_end(text: str, start: int, domain: re.Match[str] | None) -> int | None:
    """Where an address ends if a narrow column broke its domain: the next line has only the rest of it."""
    found = _WRAPPED.match(text, start)
    if not found or not _ENDING.search(whole := found["head"] + found["rest"]) or not _DOMAIN.fullmatch(whole):
        return None
    complete = domain and domain.end() == found.end("head") and _ENDING.search(found["head"])
    return None if complete and len(found["rest"]) > 1 and found["rest"][0] != "." else found.end("rest")


def phone_ranges(text: str) -> Iterator[Range]:
    for found in _DIGITS.finditer(text):
        before = text[found.start() - 1 : found.start()]
        if before and ((before.isalnum() and before.isascii() and found[0][0].isdigit()) or before in "$€£#/=_"):
            continue
        for start, end in _numbers(text, *found.span()):
            if end - start < 10 and text[start:end].isdigit() and _COUNTED.match(text, end):
                continue
            extension = _EXTENSION.match(text, end)
            if extension or not (text[end : end + 1].isalnum() or text.startswith(("%", "@", " €"), end)):
                yield start, extension.end() if extension else end


def _numbers(text: str, start: int, end: int) -> Iterator[Range]:
    """Finds the phone numbers in a run of digits, which may hold two of them, or a postcode and one."""
    run = text[start:end].rstrip("(+ ")
    if run.endswith(")") and run.count(")") > run.count("("):
        run = run[:-1]
    count = sum(map(str.isdigit, run))
    if count < 7 or _NOT_A_PHONE.fullmatch(run):
        return
    if not run.startswith("+") and "  " not in run and (period := find_period(fold(run))) and period.is_range:
        return  # "Technician 3 (2013 - 2016)"
    cut = re.search(r"  +| (?=\+)|(?<=^\d{5}) (?=\(|\d{3}[-.])" + (r"| ?/ ?| [-–] " if count > 13 else ""), run)
    if cut:
        yield from _numbers(text, start, start + cut.start())
        yield from _numbers(text, start + cut.end(), start + len(run))
    elif count <= 15:
        yield start, start + len(run)


def phone_key(written: str) -> str:
    """The national number without its trunk prefix, so that +44 20 7946 0958 equals 020 7946 0958."""
    digits = "".join(str(int(digit)) for digit in re.findall(r"\d", _EXTENSION.sub("", written)))
    if written.lstrip("(").startswith(("+", "00")):
        digits = digits.lstrip("0")
        digits = digits[1 if digits.startswith(("1", "7")) else 2 if _TWO_DIGIT_COUNTRY.match(digits) else 3 :]
    digits = digits.lstrip("0")
    return digits[1:] if len(digits) == 11 and digits[0] in "18" else digits


def link_ranges(folded: str) -> Iterator[Range]:
    done = 0
    for mark in _LINK_MARK.finditer(folded):
        if mark.start() < done:
            continue
        head = _LINK_START.search(folded, max(done, mark.start() - 80), mark.start())
        tail = _LINK_END.match(folded, mark.end())
        if head and tail and not _NOT_A_LINK.match(folded, head.start()):
            done = mark.end() + len(tail[0].rstrip("."))
            yield head.start(), done
