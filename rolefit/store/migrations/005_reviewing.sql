-- Until now a copy of a job's file was the same job. Each copy becomes a job of its own, with the criteria and every
-- decision that it has shown so far, and with the runs that were made from it. Piped text is no copy.
CREATE TEMP TABLE copies AS
SELECT location, job_id AS shared, lower(hex(randomblob(8))) AS own FROM job_files
WHERE location NOT LIKE 'stdin:%'
AND rowid NOT IN (SELECT min(rowid) FROM job_files WHERE location NOT LIKE 'stdin:%' GROUP BY job_id);

INSERT INTO jobs SELECT own, title, text_hash, criteria, criteria_text_hash FROM copies JOIN jobs ON id = shared;
INSERT INTO decisions
SELECT NULL, document_id, own, job_text_hash, body FROM copies JOIN decisions ON job_id = shared ORDER BY number;
UPDATE runs SET job_id = own, head = iif(json_valid(head), json_set(head, '$.job.id', own), head)
FROM copies WHERE job_location = location AND job_id = shared;
UPDATE job_files SET job_id = own FROM copies WHERE job_files.location = copies.location;
DROP TABLE copies;

-- The number of the last decision or correction that had been recorded when the run was stored.
ALTER TABLE runs ADD COLUMN last_decision INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET last_decision = (
    SELECT ifnull(max(number), 0) FROM decisions
    WHERE decisions.job_id = runs.job_id
    AND iif(json_valid(body), json_extract(body, '$.at'), '') <= json_extract(head, '$.created')
) WHERE json_valid(head);

-- Each edit of a resume, with the applicant's own file that it stands for. It is recorded before its file is written.
CREATE TABLE edits (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL UNIQUE,
    original_id TEXT NOT NULL,  -- always the first document, also for an edit of an edit
    original_location TEXT NOT NULL,
    original_version TEXT NOT NULL
);

-- An erasure takes the person's name out of notes on other people. Nothing else in the log may change.
DROP TRIGGER decisions_are_never_changed;
CREATE TRIGGER decisions_change_only_in_their_notes BEFORE UPDATE ON decisions
WHEN (NEW.number, NEW.document_id, NEW.job_id, NEW.job_text_hash, json_remove(NEW.body, '$.note'))
IS NOT (OLD.number, OLD.document_id, OLD.job_id, OLD.job_text_hash, json_remove(OLD.body, '$.note'))
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
