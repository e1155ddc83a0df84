"""Models' checked verdicts, whether an endpoint gave them or an MCP host."""

import json
from collections.abc import Collection, Mapping

from rolefit.model import Judgement
from rolefit.model.criteria import text_key
from rolefit.store.database import Table
from rolefit.store.rows import intact, sealed


class StoredVerdicts(Table):
    """`judge` is a host's name for its model, or a key of all that an endpoint's verdict depends on."""

    def get(self, document_id: str, job_id: str, judge: str) -> dict[str, Judgement]:
        """An endpoint's verdicts, by the `text_key` of their requirements."""
        rows = self._database.rows(
            "SELECT requirement, body FROM verdicts WHERE (job_id, by_host, document_id, judge) = (?, 0, ?, ?)",
            [job_id, document_id, judge],
        )
        return {requirement: found for requirement, body in rows if (found := intact(Judgement, body))}

    def by_hosts(self, job_id: str, document_ids: Collection[str]) -> dict[str, dict[str, dict[str, Judgement]]]:
        """Hosts' verdicts by document, model and requirement. The model that recorded one last comes last."""
        found: dict[str, dict[str, dict[str, Judgement]]] = {}
        for document_id, judge, requirement, body in self._database.rows(
            "SELECT document_id, judge, requirement, body FROM verdicts WHERE job_id = ? AND by_host = 1 "
            "AND document_id IN (SELECT value FROM json_each(?)) "
            "ORDER BY max(number) OVER (PARTITION BY document_id, judge)",
            [job_id, json.dumps(list(document_ids))],
        ):
            if judgement := intact(Judgement, body):
                found.setdefault(document_id, {}).setdefault(judge, {})[requirement] = judgement
        return found

    def host_models(self, job_id: str) -> list[str]:
        query = "SELECT DISTINCT judge FROM verdicts WHERE job_id = ? AND by_host = 1 ORDER BY 1"
        return [judge for (judge,) in self._database.rows(query, [job_id])]

    def put(
        self, document_id: str, job_id: str, judge: str, judgements: Mapping[str, Judgement], *, by_host: bool = False
    ) -> None:
        """Store them by their requirements' texts, in place of earlier ones, unless the document has been erased."""
        rows = [
            (job_id, by_host, judge, text_key(text), sealed(judgement.model_dump_json()), document_id)
            for text, judgement in judgements.items()
        ]
        with self._database.transaction(durable=by_host) as connection:  # an endpoint can be asked again
            connection.executemany(
                "INSERT OR REPLACE INTO verdicts SELECT NULL, ?, id, ?, ?, ?, ? FROM documents WHERE id = ?", rows
            )

    def discard(self, job_id: str, judge: str) -> int:
        """Delete all that a host's model said for a job. Returns the number of resumes that it had judged."""
        with self._database.transaction(durable=True) as connection:
            query = "DELETE FROM verdicts WHERE (job_id, by_host, judge) = (?, 1, ?) RETURNING document_id"
            return len(set(connection.execute(query, [job_id, judge])))
