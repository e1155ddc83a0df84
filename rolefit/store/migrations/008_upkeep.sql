-- A run with the same results as a later one of its job keeps no head and no entries of its own.
ALTER TABLE runs ADD COLUMN same_as INTEGER REFERENCES runs;
ALTER TABLE runs ADD COLUMN created TEXT NOT NULL DEFAULT '';
UPDATE runs SET created = ifnull(json_extract(head, '$.created'), '') WHERE json_valid(head);

-- When each document was last ranked, scored alone or indexed.
CREATE TABLE seen (
    document_id TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    at TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO seen
SELECT document_id, max(created) FROM run_entries JOIN runs ON number = run
WHERE document_id IN (SELECT id FROM documents) GROUP BY 1;

-- Where `rolefit backup` has written, so that an erasure can list the copies.
CREATE TABLE backups (location TEXT PRIMARY KEY, made TEXT NOT NULL) WITHOUT ROWID;

-- The damaged entries that `rolefit doctor --repair` took out of the log of decisions.
CREATE TABLE discarded_decisions (number INTEGER PRIMARY KEY);

DROP TRIGGER decisions_go_only_by_erasure;
CREATE TRIGGER decisions_go_only_by_erasure_or_repair BEFORE DELETE ON decisions
WHEN OLD.document_id NOT IN erased AND OLD.number NOT IN discarded_decisions
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;

-- A decision's checksum changes with its note.
DROP TRIGGER decisions_change_only_in_their_notes;
CREATE TRIGGER decisions_change_only_in_their_notes BEFORE UPDATE ON decisions
WHEN (NEW.number, NEW.document_id, NEW.job_id, NEW.job_text_hash, json_remove(NEW.body, '$.note', '$.crc'))
IS NOT (OLD.number, OLD.document_id, OLD.job_id, OLD.job_text_hash, json_remove(OLD.body, '$.note', '$.crc'))
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;

-- While an erasure's bytes are still to be cleared: hashes of the addresses, paths and ids by which it may be asked for.
CREATE TABLE unfinished_erasures (hash TEXT PRIMARY KEY) WITHOUT ROWID;

-- Those of the erased hashes whose people did not ask for it but grew too old, and a hash of each file that they had.
CREATE TABLE expired (hash TEXT PRIMARY KEY) WITHOUT ROWID;
