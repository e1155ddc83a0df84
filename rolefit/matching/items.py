"""The things that a requirement lists, each as weighted terms, and whether it wants all of them or any."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rolefit.matching.assertion import scopes
from rolefit.matching.statements import CREDENTIAL, acronym_key, spelled_key
from rolefit.matching.terms import (
    GENERIC_WEIGHT,
    NAME_WEIGHT,
    PHRASE_WEIGHT,
    PLAIN_WEIGHT,
    Token,
    read_words,
    weight_of,
)
from rolefit.matching.vocabulary import Vocabulary
from rolefit.matching.wording import pattern, stems, words
from rolefit.retrieval.keywords import STOP_WORDS, stem

_SEPARATOR = re.compile(
    r"\s*(?:(?<= )\+(?= )|,?\s*\b(?:and/or|and|or|as well as|plus)\b(?!-)|,|&(?=\s)|(?<=\w\w)/|/(?=\s|\w\w)|;)\s*", re.I
)
_MODIFIER = re.compile(r"(?:al|ic|ive|ary|ing)$")
_LEVEL_OR_HIGHER = re.compile(r"((?:\b[A-Z]{2,9} )?\b[Ll]evel) ([1-7]) (?:or|and) (?:above|higher)\W*$")
_CERTIFIED_IN = re.compile(r"\b(?:certifi|licen[sc])\w+ in\b", re.IGNORECASE)
"""After it, each of several alternatives is a certificate, as in "Certification in coaching or mediation"."""
_NO_CERTIFICATE = re.compile("experience|degree", re.IGNORECASE)
_MOST_BRACKETS = 30
"""Each is read by a call within the last one's. Past so many, they count as commas."""
_MOST_SPELLINGS = 4
"""Brackets in one phrase that may each give another spelling of it. Every one doubles the ways to read the phrase."""


@dataclass(frozen=True)
class Term:
    text: str = field(compare=False)
    keys: frozenset[str]
    weight: float
    name: bool = False
    """Nothing that is only alike can stand in for it."""
    concept: bool = False
    """A thing that the vocabulary knows, as opposed to a deed or an unknown word."""
    parts: tuple["Term", ...] = ()
    """A phrase's own words, which may show it in another order."""


@dataclass(frozen=True)
class Item:
    text: str
    terms: tuple[Term, ...]
    acronym: str = ""
    """The key of its initials, where it is written as a name and the vocabulary gives them no other meaning."""
    about_others: bool = False
    """It asks for work with or for other people, as a recruiter's is."""
    about_setting: bool = False
    """It asks where someone has worked, which an employer's name can show."""

    @property
    def topic(self) -> str:
        """For a reason. A long one may be a clause, which fits into a sentence only as a quotation."""
        return f'"{self.text}"' if len(self.text.split()) > 3 else self.text

    @property
    def named(self) -> bool:
        return any(term.name for term in self.terms)

    @property
    def is_only_a_name(self) -> bool:
        """It is a tool or a licence by name, with at most the commonest words beside it."""
        proper = any(term.name and CREDENTIAL not in term.keys for term in self.terms)
        return proper and all(term.name or term.weight <= GENERIC_WEIGHT for term in self.terms)

    @property
    def vague(self) -> bool:
        return sum(term.weight for term in self.terms) <= GENERIC_WEIGHT

    @property
    def credential(self) -> bool:
        return any(CREDENTIAL in term.keys for term in self.terms)


Group = tuple[Item, ...]
"""Alternatives: any one will do."""


def is_named(group: Group) -> bool:
    """Whether only a name, such as that of a tool or a licence, can show any item of the group."""
    return all(item.named for item in group)


def read_groups(text: str, vocabulary: Vocabulary) -> list[Group]:
    """All the groups are wanted."""
    text = _LEVEL_OR_HIGHER.sub(_with_higher_levels, text)
    text = pattern("cues", "need.also").sub("and", pattern("cues", "need.aside").sub(" ", text))
    purpose = pattern("cues", "need.purpose").search(text)
    if purpose and sum(weight_of(word.key) for word in read_words(text[: purpose.start()])) > PLAIN_WEIGHT:
        text = text[: purpose.start()] + text[purpose.end() :]
    if text.count("(") > _MOST_BRACKETS:
        text = re.sub("[()]", ",", text)
    if inner := re.search(r"\(([^()]*)\)?", text):
        return _with_brackets(text, inner, vocabulary)
    if cue := pattern("cues", "need.example").search(text):
        return _with_examples(text[: cue.start()], text[cue.end() :], vocabulary)
    if cue := pattern("cues", "need.including").search(text):
        head, listed = read_groups(text[: cue.start()], vocabulary), read_groups(text[cue.end() :], vocabulary)
        names_alone = listed and all(map(is_named, listed)) and not any(map(is_named, head))
        return listed if names_alone else head + listed
    return _listed(text, vocabulary)


def _with_higher_levels(found: re.Match[str]) -> str:
    return " or ".join(f"{found[1]} {level}" for level in range(int(found[2]), 9))


def _with_brackets(text: str, inner: re.Match[str], vocabulary: Vocabulary) -> list[Group]:
    before, after = text[: inner.start()], text[inner.end() :]
    if len(inner[1].split()) == 1 and after.strip(" ."):  # "Registered Nurse (RN) licence": either spelling, whole
        spelled = read_groups(before + after, vocabulary)
        if len(spelled) != 1 or after.count("(") >= _MOST_SPELLINGS:
            return spelled
        short = read_groups(inner[1] + after, vocabulary)
        return [spelled[0] + short[0]] if len(short) == 1 else spelled
    rest, initials = read_groups(after, vocabulary), "".join(re.findall(r"\b[A-Z]", inner[1]))
    if len(initials) > 2 and before.split()[-1:] == [initials]:  # it spells out "HSE", so its capitals mark no names
        spelled_out = [word for word in re.findall(r"\w+", inner[1].lower()) if word not in STOP_WORDS]
        plain = [Item(word, (Term(word, frozenset([stem(word)]), PLAIN_WEIGHT),)) for word in spelled_out]
        return [(read_item(initials, vocabulary), *plain), *rest]
    if re.search(r"\band\b", inner[1]) and not pattern("cues", "need.example").search(inner[1]):
        return read_groups(f"{before} including {inner[1]}", vocabulary) + rest
    return _with_examples(before, inner[1], vocabulary) + rest


def _with_examples(head: str, examples: str, vocabulary: Vocabulary) -> list[Group]:
    groups = read_groups(head, vocabulary)
    listed = tuple(item for group in read_groups(examples, vocabulary) for item in group if not item.vague)
    if not listed:
        return groups
    kinds = tuple(item for item in (groups[-1] if groups else ()) if any(t.weight >= PLAIN_WEIGHT for t in item.terms))
    if any(item.credential for item in kinds):
        # "Certification such as CPA" is not met by any certificate at all.
        listed, kinds = tuple(map(_as_credential, listed)), tuple(item for item in kinds if len(item.terms) > 1)
    return [*groups[:-1], listed + kinds]


def _listed(text: str, vocabulary: Vocabulary) -> list[Group]:
    text, open_ended = pattern("cues", "need.open_ended").subn(" ", text)
    text = _names_made_whole(text, vocabulary)
    pieces, links = _split(text, vocabulary)
    others = any(scope.assertion == "others" for scope in scopes(text))
    setting = bool(pattern("cues", "need.setting").search(text))
    cased = _is_sentence_case(text)
    items = [read_item(piece, vocabulary, cased, first=not n) for n, piece in enumerate(_share_ending(pieces))]
    # "BLS and ACLS certification" asks for two certificates, and "Excel and a driving licence" for one.
    own_phrase = pattern("cues", "need.own_phrase").match(pieces[-1])
    if items[-1].credential and not own_phrase and (len(items) == 2 or "and" not in links):
        items = [_as_credential(item) if len(item.text.split()) <= 2 and item.named else item for item in items]
    if _CERTIFIED_IN.search(pieces[0]) and "or" in links and "and" not in links and not _NO_CERTIFICATE.search(text):
        items = [_as_credential(item) if item.terms else item for item in items]
    groups: list[list[Item]] = [[]]
    # A comma stands for the next link that is a word, as in "A, B or C".
    meant = ["or" if open_ended else "and"]
    for link in reversed(links):
        meant.append(meant[-1] if link == "," else link)
    for item, link in zip(items, reversed(meant), strict=True):
        groups[-1].append(replace(item, about_others=others, about_setting=setting))
        if link == "and":
            groups.append([])
    telling = any(not item.vague for item in items)
    kept = [tuple(item for item in group if item.terms and not (telling and item.vague)) for group in groups]
    return [group for group in kept if group]


def _names_made_whole(text: str, vocabulary: Vocabulary) -> str:
    """Without the commas inside a long name, such as "heating, ventilation and air conditioning"."""
    found = read_words(text.replace(",", " ")) if "," in text else []
    for first, last, key in vocabulary.phrases(found):
        if last - first > 2 and any(head in vocabulary.names and " " not in head for head in vocabulary.meanings(key)):
            start, end = found[first].start, found[last - 1].end
            text = text[:start] + text[start:end].replace(",", " ") + text[end:]
    return text


def _split(text: str, vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """The pieces of a list, and the link after each: "and", "or" or ",". A known phrase is never cut."""
    found = read_words(text)
    whole = [(found[first].start, found[last - 1].end) for first, last, _ in vocabulary.phrases(found)]
    pieces, links, done = [], [], 0
    for mark in _SEPARATOR.finditer(text):
        if not any(start < mark.start() and mark.end() < end for start, end in whole):
            link = mark[0].lower().strip(", ")
            pieces.append(text[done : mark.start()])
            links.append("or" if link in ("or", "and/or", "/") else "and" if link else ",")
            done = mark.end()
    return [*pieces, text[done:]], links


def _share_ending(pieces: list[str]) -> list[str]:
    """ "Installing and repairing boilers" is about boilers twice, and so is "domestic or industrial boilers"."""
    shared = list(pieces)
    for place in range(len(pieces) - 2, -1, -1):
        own = [word for word in read_words(pieces[place]) if weight_of(word.key)]
        following = shared[place + 1].split()
        if len(own) != 1 or len(following) < 2 or own[0].end < len(pieces[place].rstrip()):
            continue
        word = pieces[place][own[0].start : own[0].end]
        kind, other = _MODIFIER.search(word), _MODIFIER.search(following[0])
        if kind and other and (kind[0] == "ing") == (other[0] == "ing"):
            shared[place] = " ".join([pieces[place], *following[1:]])
    return shared


def _is_sentence_case(text: str) -> bool:
    """Whether capitals mark names here. In Title Case they mark nothing."""
    return any(word.islower() and (len(word) > 3 or word == "in") for word in text.split())


def _is_title(text: str) -> bool:
    """Whether the capitals are those of a job title or a heading, as in "Baggage Porter" and "Data Networking"."""
    capitalised = [word for word in re.findall(r"[A-Z][a-z]+", text) if weight_of(stem(word))]
    endings = tuple(words("common_endings"))
    return any(word.endswith(endings) or pattern("cues", "role").fullmatch(word) for word in capitalised)


def _as_credential(item: Item) -> Item:
    return item if item.credential else replace(item, terms=(*item.terms, _CREDENTIAL_TERM))


_CREDENTIAL_TERM = Term("certification", frozenset([CREDENTIAL]), PLAIN_WEIGHT, name=True)


def read_item(text: str, vocabulary: Vocabulary, cased: bool = False, first: bool = True) -> Item:
    """`cased` says that a capital marks a name, unless it opens the `first` item."""
    placed = list(_terms(text, read_words(text), vocabulary, cased and not _is_title(text), first))
    if not placed:
        return Item("", ())
    label = " ".join(text[placed[0][1] : placed[-1][2]].split())
    if label[1:2].islower() and not placed[0][0].name and not any(c.isupper() for c in label[1:]):
        label = label.lower()
    terms = list(dict.fromkeys(term for term, _, _ in placed))
    if len(terms) > 1 and stem(terms[0].text) in stems("light_verbs"):
        del terms[0]
    while len(terms) > 1 and _is_padding(terms[-1], terms[-2]):
        terms.pop()
    if len(terms) > 1 and stem(terms[-1].text) in stems("papers"):
        terms[-1] = _CREDENTIAL_TERM
    if [term for term in terms if term.name] == [_CREDENTIAL_TERM]:
        terms[1:] = map(_as_part_of_a_title, terms[1:])
    initials = "".join(word[0] for word in label.split() if word.lower() not in STOP_WORDS)
    has_acronym = (
        3 <= len(initials) <= 5 and initials.isupper() and initials.lower() not in vocabulary and len(terms) > 1
    )
    return Item(label, tuple(terms), acronym=acronym_key(initials) if has_acronym else "")


def _as_part_of_a_title(term: Term) -> Term:
    """Even a common word says which certificate is meant, if it has a capital: "Certified Medical Assistant"."""
    return replace(term, weight=max(term.weight, PLAIN_WEIGHT)) if term.text[0].isupper() else term


def _is_padding(last: Term, before: Term) -> bool:
    """The end of "CRM system" is, and that of "testing software" or "project management software" is not."""
    telling = before.weight > PLAIN_WEIGHT or (before.weight == PLAIN_WEIGHT and not before.text.endswith("ing"))
    is_a_tool = stem(last.text) in stems("tools") and not before.name
    return telling and stem(last.text) in stems("containers") and not is_a_tool


def _terms(
    text: str, found: list[Token], vocabulary: Vocabulary, cased: bool, first: bool, skip: str = ""
) -> Iterator[tuple[Term, int, int]]:
    known = (phrase for phrase in vocabulary.phrases(found) if vocabulary.is_term(phrase[2]) and phrase[2] != skip)
    longest = {start: (end, key) for start, end, key in known}
    place = 0
    while place < len(found):
        end, key = longest.get(place, (place + 1, found[place].key))
        word, raw = found[place], text[found[place].start : found[place].end]
        if end - place > 1:
            term: Term | None = _phrase_term(text, key, found[place:end], vocabulary)
        elif raw.isdigit():  # part of a name, as in ISO 9001, where it follows one
            numbered = place and text[found[place - 1].start : found[place - 1].end].isupper() and len(raw) > 1
            term = Term(raw, frozenset([key]), PLAIN_WEIGHT, name=True) if numbered else None
        else:
            term = _word_term(word, raw, vocabulary, capital=cased and bool(place or not first))
        if term:
            yield term, word.start, found[end - 1].end
        place = end


def _phrase_term(text: str, key: str, found: list[Token], vocabulary: Vocabulary) -> Term:
    keys, raw = vocabulary.meanings(key), text[found[0].start : found[-1].end]
    if not keys.isdisjoint(vocabulary.names):
        return Term(raw, keys, NAME_WEIGHT, name=True)
    parts = tuple(term for term, _, _ in _terms(text, found, vocabulary, cased=False, first=True, skip=key))
    return Term(raw, keys, PHRASE_WEIGHT, concept=True, parts=parts if len(parts) > 1 else ())


def _word_term(word: Token, raw: str, vocabulary: Vocabulary, capital: bool) -> Term | None:
    if word.token in stems("credentials") and not raw.lower().endswith(("ify", "ing")):
        return _CREDENTIAL_TERM
    if raw.endswith(tuple(words("adverb_endings"))) and word.token not in stems("qualities"):
        return None
    key = word.key if word.key in vocabulary else word.token
    keys, weight = vocabulary.meanings(key), weight_of(key)
    unknown = weight == PLAIN_WEIGHT and key not in vocabulary
    if unknown and raw.isupper() and 3 <= len(raw) <= 5:
        return Term(raw, keys | {spelled_key(raw)}, NAME_WEIGHT, name=True)
    written_as_name = (capital and raw[0].isupper()) or any(c.isupper() or c.isdigit() for c in raw[1:])
    if not keys.isdisjoint(vocabulary.names) or "-" in word.token or (unknown and written_as_name):
        return Term(raw, keys, NAME_WEIGHT, name=True)
    concept = weight == PLAIN_WEIGHT and vocabulary.is_term(key) and not raw.endswith("ing")
    return Term(raw, keys, weight, concept=concept) if weight else None
