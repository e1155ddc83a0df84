"""Every file is a candidate, or is set aside with a reason. Nobody is merged by name or by file name."""

import dataclasses
import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from rolefit.fingerprints import near_pairs
from rolefit.model import DocumentSummary, PoolFile, Problem, SetAside
from rolefit.model.decision import Review
from rolefit.store.erasure import ERASED

_ATTACHMENTS = {"cover_letter": "A cover letter", "certificate": "A certificate", "other": "A document"}
_ONE_PERSON_FILES = 3
"""More files than this with one address or number may be an agency's, so only those with one name are linked."""
_LINKS_SHOWN = 10


@dataclasses.dataclass
class Applicant:
    file: PoolFile
    document: DocumentSummary
    messages: set[str]
    """The e-mails in which this text came."""
    shares_contact: bool = False
    near_copy: bool = False
    possible_duplicates: list[str] = dataclasses.field(default_factory=list)
    """The paths of the resumes that may be the same person's, with which this one shares a place."""


def account(pool: Sequence[PoolFile], decided: Mapping[str, Review]) -> tuple[list[Applicant], list[SetAside]]:
    """`decided` holds the documents on which a reviewer has decided, which are kept before others."""
    aside = [_unread(file, file.content) for file in pool if isinstance(file.content, Problem)]
    applicants = _without_duplicates(pool, decided, aside)
    # Approving what was taken for an attachment says that it is a resume. Rejecting it does not.
    wanted = {id for id, review in decided.items() if not review.decision or review.decision.decision != "reject"}
    applicants = _without_attachments(applicants, wanted, aside)
    _link_shared_contacts(applicants)
    _link_near_copies(applicants)
    return applicants, sorted(aside, key=lambda each: (each.path is None, each.path or ""))


def same_name(one: str | None, other: str | None) -> bool:
    """Whether two known names may be one person's: each word of one is in the other, or its initial is.

    Initials are compared in order with the words that are left, so neither S. Smith nor Anna Smith is John A. Smith.
    """
    fewer, more = sorted((_name_words(one), _name_words(other)), key=len)
    spare = (word for word in more if word not in fewer)
    left = [(word, next(spare, "")) for word in fewer if word not in more]
    return bool(fewer) and all(word == each[:1] or each == word[0] for word, each in left)


def _name_words(name: str | None) -> list[str]:
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", name or "") if not unicodedata.combining(c))
    return re.findall(r"\w+", unaccented.casefold())


def _unread(file: PoolFile, problem: Problem) -> SetAside:
    if problem.reason == "erased":
        return ERASED
    return SetAside(
        path=file.path, source=file.source, reason=problem.reason, detail=problem.detail, belongs_to=problem.belongs_to
    )


def _without_duplicates(pool: Sequence[PoolFile], decided: Collection[str], aside: list[SetAside]) -> list[Applicant]:
    by_text: dict[str, list[tuple[PoolFile, DocumentSummary]]] = defaultdict(list)
    for file in pool:
        if file.document:
            by_text[file.document.text_hash].append((file, file.document))
    applicants = []
    for same in by_text.values():
        kept, *copies = sorted(same, key=lambda each: (each[1].id not in decided, each[0].path))
        applicants.append(Applicant(*kept, messages={file.message for file, _ in same if file.message}))
        aside += [
            SetAside(
                path=file.path,
                source=file.source,
                document_id=document.id,
                reason="duplicate",
                detail="It has the same text as another file.",
                belongs_to=kept[0].path,
            )
            for file, document in copies
        ]
    return applicants


def contacts(document: DocumentSummary) -> Iterator[tuple[str, str]]:
    if document.email:
        yield "e-mail address", document.email.casefold()
    yield from (("phone number", phone) for phone in document.phones)


def _ties(applicant: Applicant) -> list[tuple[str, str]]:
    """What may tie a document to a resume, surest first."""
    return [*(("message", message) for message in sorted(applicant.messages)), *contacts(applicant.document)]


def _without_attachments(
    applicants: list[Applicant], wanted: Collection[str], aside: list[SetAside]
) -> list[Applicant]:
    resumes: dict[tuple[str, str], list[Applicant]] = defaultdict(list)
    for applicant in applicants:
        for tie in _ties(applicant) if applicant.document.kind == "resume" else ():
            resumes[tie].append(applicant)
    kept = []
    for applicant in applicants:
        file, document = applicant.file, applicant.document
        found = None if document.kind == "resume" or document.id in wanted else _owner(applicant, resumes)
        if found is None:
            kept.append(applicant)
            continue
        aside.append(
            SetAside(
                path=file.path,
                source=file.source,
                document_id=document.id,
                reason="attachment",
                detail=f"{_ATTACHMENTS[document.kind]} that shares its {found[0]} with a resume.",
                belongs_to=found[1].file.path,
            )
        )
    return kept


def _owner(attachment: Applicant, resumes: dict[tuple[str, str], list[Applicant]]) -> tuple[str, Applicant] | None:
    """The tie and the one person's resume that a document belongs to."""
    document = attachment.document
    for tie in _ties(attachment):
        owners = resumes.get(tie, [])
        if document.kind == "other":
            # It may be a resume that was not recognised, so it must come in the message, and be nobody else's.
            owners = [each for each in owners if tie[0] == "message" and document.email in (None, each.document.email)]
        if len(owners) > 1:
            owners = [each for each in owners if not document.name or same_name(document.name, each.document.name)]
        elif tie[0] != "message":  # an agency puts its address on the letters of many people
            owners = [each for each in owners if not _are_strangers(document.name, each.document.name)]
        if owners and all(same_name_and_contact(owners[0].document, other.document) for other in owners[1:]):
            return tie[0], owners[0]
    return None


def _are_strangers(one: str | None, other: str | None) -> bool:
    """Two names with no word in common. A letter may be signed with a short form of the name on the resume."""
    return bool(one and other) and set(_name_words(one)).isdisjoint(_name_words(other))


def same_name_and_contact(one: DocumentSummary, other: DocumentSummary) -> bool:
    return same_name(one.name, other.name) and not set(contacts(one)).isdisjoint(contacts(other))


def _link_shared_contacts(applicants: list[Applicant]) -> None:
    """Flag all who share an address or a number, and link those who may be one person."""
    by_contact: dict[tuple[str, str], list[Applicant]] = defaultdict(list)
    for applicant in applicants:
        for contact in set(contacts(applicant.document)):
            by_contact[contact].append(applicant)
    for (kind, _), sharing in by_contact.items():
        for applicant in sharing:
            applicant.shares_contact |= len(sharing) > 1
        if len(sharing) > _ONE_PERSON_FILES:
            namesakes: dict[str, list[Applicant]] = defaultdict(list)
            for applicant in sharing:
                namesakes[(applicant.document.name or applicant.document.id).casefold()].append(applicant)
            for same in namesakes.values():
                _link(same)
        elif _has_one_owner([each.document for each in sharing], one_address=kind == "e-mail address"):
            _link(sharing)
        else:  # a resume with no name could be either person's, and would join the two
            for one, other in itertools.combinations(sharing, 2):
                if same_name(one.document.name, other.document.name):
                    _link([one, other])


def _has_one_owner(documents: list[DocumentSummary], *, one_address: bool = False) -> bool:
    """Whether no two names differ. Bob and Robert Smith are one person at one address, and a family on one phone."""
    pairs = itertools.combinations({each.name for each in documents if each.name}, 2)
    return all(same_name(*names) or (one_address and not _are_strangers(*names)) for names in pairs)


def _link_near_copies(applicants: list[Applicant]) -> None:
    """Link resumes with nearly the same text, unless they say that they are different people's."""
    groups = {index: [applicant] for index, applicant in enumerate(applicants)}
    first = list(range(len(applicants)))
    for one, other in sorted(near_pairs([each.document.fingerprint for each in applicants])):
        kept, joined = _root(first, one), _root(first, other)
        documents = [each.document for each in groups[kept] + groups[joined]]
        named = all(each.name for each in documents)
        if (
            kept != joined
            and _has_one_owner(documents)
            and (named or len({each.email for each in documents} - {None}) < 2)
        ):
            first[joined] = kept
            groups[kept] += groups.pop(joined)
    for copies in (group for group in groups.values() if len(group) > 1):
        _link(copies)
        for applicant in copies:
            applicant.near_copy = True


def _root(parents: list[int], index: int) -> int:
    while parents[index] != index:
        index = parents[index]
    return index


def _link(applicants: list[Applicant]) -> None:
    paths = {each.file.path for each in applicants[:_LINKS_SHOWN]}
    for applicant in applicants:
        applicant.possible_duplicates = sorted({*applicant.possible_duplicates, *paths} - {applicant.file.path})
