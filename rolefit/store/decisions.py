"""Reviewers' decisions, which are only ever added to."""

from rolefit.errors import RolefitError
from rolefit.model import Decision, PastDecision
from rolefit.model.decision import in_force
from rolefit.store.database import Table


class Decisions(Table):
    def add(self, document_id: str, job_id: str, job_text_hash: str, decision: Decision) -> None:
        with self._database.transaction(durable=True) as connection:
            added = connection.execute(
                "INSERT INTO decisions SELECT NULL, id, ?, ?, ? FROM documents WHERE id = ?",
                [job_id, job_text_hash, decision.model_dump_json(exclude={"stale"}), document_id],
            )
            if not added.rowcount:
                raise RolefitError("This resume has been erased, so it takes no decision. Rank the job again.")

    def latest(self, job_id: str) -> dict[str, Decision]:
        """The decision in force for each document."""
        return {past.document_id: past.decision for past in in_force(self.history(job_id)).values()}

    def history(self, job_id: str | None = None) -> list[PastDecision]:
        """Every decision, oldest first."""
        rows = self._database.rows(
            "SELECT document_id, job_id, title, json_extract(card, '$.name'), body, job_text_hash != jobs.text_hash "
            "FROM decisions JOIN jobs ON jobs.id = job_id JOIN documents ON documents.id = document_id "
            "WHERE :job IS NULL OR job_id = :job ORDER BY number",
            {"job": job_id},
        )
        return [
            PastDecision(
                document, job, title, name, Decision.model_validate_json(body).model_copy(update={"stale": bool(stale)})
            )
            for document, job, title, name, body, stale in rows
        ]
