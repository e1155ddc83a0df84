"""What the judges made of one document for one job."""

from rolefit.model import Assessment, Evaluation
from rolefit.store.database import Table
from rolefit.store.rows import intact, sealed


class Evaluations(Table):
    def get(self, evaluation_id: str) -> Evaluation | None:
        rows = self._database.rows("SELECT body FROM evaluations WHERE id = ?", [evaluation_id])
        return intact(Evaluation, rows[0][0]) if rows else None

    def reusable(self, document_id: str, job_id: str, basis: str) -> dict[str, Assessment]:
        """The latest assessments made on the same basis, by the text of their requirement."""
        rows = self._database.rows(
            "SELECT body FROM evaluations WHERE document_id = ? AND job_id = ? AND basis = ? "
            "ORDER BY rowid DESC LIMIT 1",
            [document_id, job_id, basis],
        )
        if not rows or (last := intact(Evaluation, rows[0][0])) is None:
            return {}
        return {
            asked.text: found
            for asked, found in zip(last.requirements, last.assessments, strict=True)
            if asked.use != "ask"
        }

    def put(self, evaluation: Evaluation, basis: str | None) -> None:
        """Store it, unless its document has been erased meanwhile."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO evaluations SELECT ?, id, ?, ?, ? FROM documents WHERE id = ?",
                [evaluation.id, evaluation.job_id, basis, sealed(evaluation.model_dump_json()), evaluation.document_id],
            )
