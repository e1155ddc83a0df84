-- Models' checked verdicts. Each belongs to a requirement's text, since an id such as R1 changes with the criteria.
CREATE TABLE verdicts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    job_id TEXT NOT NULL REFERENCES jobs,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    by_host INTEGER NOT NULL,  -- 1 where an MCP host recorded it, and 0 where rolefit asked an endpoint
    judge TEXT NOT NULL,
    requirement TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (job_id, by_host, document_id, judge, requirement)
);
CREATE INDEX verdicts_by_document ON verdicts (document_id);

-- A verdict's quotes are offsets into the text.
CREATE TRIGGER verdicts_go_with_their_text AFTER UPDATE OF resume ON documents
WHEN json_extract(NEW.resume, '$.text') IS NOT iif(json_valid(OLD.resume), json_extract(OLD.resume, '$.text'), NULL)
BEGIN DELETE FROM verdicts WHERE document_id = OLD.id; END;

-- Someone who was only compared with a job used to be stored as rank 1.
UPDATE run_entries SET body = json_set(body, '$.rank', NULL)
WHERE kind = 'candidate' AND json_valid(body) AND run IN (SELECT number FROM runs WHERE kind = 'comparison');
