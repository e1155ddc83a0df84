"""Reviewers' decisions and corrections, in one log that is only ever added to."""

import json

from rolefit.errors import RolefitError
from rolefit.model import Correction, Decision, PastDecision
from rolefit.model.decision import Review, reviews
from rolefit.store.database import Table


class Decisions(Table):
    def add(self, document_id: str, job_id: str, job_text_hash: str, decision: Decision) -> int:
        """Add a decision or a correction, and return its number in the log."""
        with self._database.transaction(durable=True) as connection:
            added = connection.execute(
                "INSERT INTO decisions SELECT NULL, id, ?, ?, ? FROM documents WHERE id = ?",
                [job_id, job_text_hash, decision.model_dump_json(exclude={"stale"}), document_id],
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
        """Every decision and correction with a number above `after`, oldest first."""
        rows = self._database.rows(
            "SELECT document_id, job_id, title, json_extract(card, '$.name'), body, job_text_hash != jobs.text_hash, "
            "decisions.number, ifnull(original_id, document_id) FROM decisions JOIN jobs ON jobs.id = job_id "
            "JOIN documents ON documents.id = document_id LEFT JOIN edits USING (document_id) "
            "WHERE (:job IS NULL OR job_id = :job) AND decisions.number > :after ORDER BY decisions.number",
            {"job": job_id, "after": after},
        )
        return [
            PastDecision(document, job, title, name, _decision(body, bool(stale)), number, original)
            for document, job, title, name, body, stale, number, original in rows
        ]


def _decision(body: str, job_edited: bool) -> Decision:
    fields = json.loads(body)
    # A correction is about one requirement's text, so no edit of the job makes it stale.
    return Correction(**fields) if fields["decision"] == "correct" else Decision(**fields, stale=job_edited)
