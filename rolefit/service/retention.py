"""Finds everyone who has not been seen or decided on for a time, so that they can be erased."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from rolefit.agent.accounting import contacts
from rolefit.agent.workspace import Workspace
from rolefit.model import DocumentSummary
from rolefit.service.erasure_plan import Plan, applicants_documents, is_same_person, widen
from rolefit.store import Store
from rolefit.store.database import now


async def plan_expiry(workspace: Workspace, days: int) -> Plan | None:
    """None if there is nobody to erase. Nothing is changed."""
    store, cutoff = workspace.store, now(days_ago=days)
    documents = applicants_documents(store)
    for job in store.edits.marked("job") - store.erasure.ever_ranked():
        documents.pop(job, None)
    kept = _with_all_of_theirs(store, recent_documents(store, cutoff) & documents.keys(), documents)
    expired = {id: documents[id] for id in sorted(documents.keys() - kept, key=lambda id: documents[id].name or "")}
    unread = store.erasure.unread_before(cutoff) - {
        each.location for id, each in store.edits.originals().items() if id in kept
    }
    if not expired and not unread:
        return None
    # What the first release stored as one resume goes, but its file is not barred if its people are now ranked apart.
    split = {id for id in expired if any(map(store.documents.known_parts, store.erasure.locations([id])))}
    expired = {id: document for id, document in expired.items() if id not in split}
    rest = {id: documents[id] for id in kept & documents.keys()}
    plan = await widen(workspace, expired, rest, store.edits.versions(expired), set(), kept, cutoff=cutoff)
    plan.unnamed = sorted(unread - plan.unread)
    plan.unread |= unread
    plan.unsplit |= split
    plan.reports = sorted({*plan.reports, *store.erasure.reports(split, unread)})
    if store.backups.is_one():  # it does not know who has been seen since it was made
        plan.doubtful, plan.originals = sorted({*plan.doubtful, *plan.originals}), []
    return plan


def recent_documents(store: Store, cutoff: str) -> set[str]:
    decided = {past.document_id for past in store.decisions.history() if past.decision.at > cutoff}
    return store.documents.seen_since(cutoff) | decided


def _with_all_of_theirs(store: Store, ids: Collection[str], documents: Mapping[str, DocumentSummary]) -> set[str]:
    """Add the same people's other resumes, edits and attachments: one recent document keeps them all."""
    alike: dict[str, list[DocumentSummary]] = defaultdict(list)
    for document in documents.values():
        for key in _keys(document):
            alike[key].append(document)
    found, new = set[str](), set(ids)
    while new:
        found |= new
        linked = store.edits.versions(new) | store.erasure.belongings(new) | store.erasure.owners(new)
        for one in (documents[id] for id in new if id in documents):
            for key in _keys(one):
                alike[key] = [other for other in alike[key] if other.id not in found]
                linked |= {other.id for other in alike[key] if is_same_person(one, other)}
        new = linked - found
    return found


def _keys(document: DocumentSummary) -> list[str]:
    return [document.text_hash, *(value for _, value in contacts(document))]
