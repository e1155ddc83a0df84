"""What the judges made of one document for one job."""

from rolefit.model import Evaluation
from rolefit.store.database import Table
from rolefit.store.rows import intact, sealed


class Evaluations(Table):
    def get(self, evaluation_id: str) -> Evaluation | None:
        rows = self._database.rows("SELECT body FROM evaluations WHERE id = ?", [evaluation_id])
        return intact(Evaluation, rows[0][0]) if rows else None

    def latest(self, document_id: str, job_id: str, basis: str) -> Evaluation | None:
        """The latest evaluation made on the same basis, which may have had other criteria."""
        rows = self._database.rows(
            "SELECT body FROM evaluations WHERE document_id = ? AND job_id = ? AND basis = ? "
            "ORDER BY rowid DESC LIMIT 1",
            [document_id, job_id, basis],
        )
        return intact(Evaluation, rows[0][0]) if rows else None

    def put(self, evaluation: Evaluation, basis: str | None) -> None:
        """Store it, unless its document has been erased meanwhile."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO evaluations SELECT ?, id, ?, ?, ? FROM documents WHERE id = ?",
                [evaluation.id, evaluation.job_id, basis, sealed(evaluation.model_dump_json()), evaluation.document_id],
            )
