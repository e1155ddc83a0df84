"""Reviewers' decisions and corrections, in one log that is only ever added to."""

from typing import NamedTuple

from rolefit.errors import RolefitError
from rolefit.model import Correction, Decision, PastDecision
from rolefit.model.decision import Review, reviews
from rolefit.store.database import Table
from rolefit.store.documents import NAME_ON_CARD
from rolefit.store.rows import intact, sealed

LOG = (
    f"SELECT document_id, job_id, title, {NAME_ON_CARD}, body, "
    "job_text_hash != jobs.text_hash, decisions.number, ifnull(original_id, documents.id) FROM decisions "
    "LEFT JOIN jobs ON jobs.id = job_id LEFT JOIN documents ON documents.id = document_id "
    "LEFT JOIN edits USING (document_id)"
)


class LogRow(NamedTuple):
    """A row of `LOG`. Its job or its document is missing only through damage."""

    document_id: str
    job_id: str
    title: str | None
    name: str | None
    body: str
    job_edited: int
    number: int
    original_id: str | None

    @property
    def description(self) -> str:
        return f"a reviewer's decision on {self.name or 'a candidate'} for {self.title or 'a job'}"

    def read(self) -> PastDecision | None:
        """None if it is damaged."""
        made = intact(Decision, self.body)
        if made and made.decision == "correct":  # it is about one requirement's text, so no edit makes it stale
            made = intact(Correction, self.body)
        elif made:
            made.stale = bool(self.job_edited)
        if made is None or self.title is None or self.original_id is None:
            return None
        return PastDecision(self.document_id, self.job_id, self.title, self.name, made, self.number, self.original_id)


class Decisions(Table):
    def add(self, document_id: str, job_id: str, job_text_hash: str, decision: Decision) -> int:
        """Add a decision or a correction, and return its number in the log."""
        with self._database.transaction(durable=True) as connection:
            added = connection.execute(
                "INSERT INTO decisions SELECT NULL, id, ?, ?, ? FROM documents WHERE id = ?",
                [job_id, job_text_hash, sealed(decision.model_dump_json(exclude={"stale"})), document_id],
            )
            if not added.rowcount or added.lastrowid is None:
                raise RolefitError("This resume has been erased, so it takes no decision. Rank the job again.")
            return added.lastrowid

    def latest(self, job_id: str, until: int | None = None) -> dict[str, Review]:
        """What stands for each document, or what stood when the log ended at the number `until`.

        A resume and its edits share what was recorded on any of them.
        """
        found = reviews(past for past in self.history(job_id) if until is None or past.number <= until)
        edits = self._database.rows("SELECT document_id, original_id FROM edits")
        return found | {edit: found[original] for edit, original in edits if original in found}

    def history(self, job_id: str | None = None, after: int = 0) -> list[PastDecision]:
        """Every decision and correction with a number above `after`, oldest first.

        A damaged one is an error, since without it a rejected person could return to the shortlist unnoticed.
        """
        rows = self._database.rows(
            f"{LOG} WHERE (:job IS NULL OR job_id = :job OR jobs.id IS NULL) AND decisions.number > :after "
            "ORDER BY decisions.number",
            {"job": job_id, "after": after},
        )
        history = []
        for row in map(LogRow._make, rows):
            if (past := row.read()) is None:
                raise self._database.damaged(row.description)
            history.append(past)
        return history
