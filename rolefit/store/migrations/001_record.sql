-- All that is about an applicant hangs from documents, so that deleting its row erases the rest.
CREATE TABLE documents (
    id TEXT PRIMARY KEY,  -- SHA-256 of the bytes
    text_hash TEXT NOT NULL,
    parser_version INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    card TEXT NOT NULL,
    resume TEXT NOT NULL
);

CREATE TABLE files (
    location TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX files_by_document ON files (document_id);

CREATE TABLE vectors (
    document_id TEXT REFERENCES documents ON DELETE CASCADE,  -- NULL for a job's text
    model TEXT NOT NULL,
    key BLOB NOT NULL,
    vector BLOB NOT NULL
);
CREATE UNIQUE INDEX vectors_by_key ON vectors (model, key, ifnull(document_id, ''));
CREATE INDEX vectors_by_document ON vectors (document_id);

CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    criteria TEXT,
    criteria_text_hash TEXT
);

CREATE TABLE job_files (
    location TEXT NOT NULL UNIQUE,
    job_id TEXT NOT NULL REFERENCES jobs,
    text_hash TEXT NOT NULL
);

CREATE TABLE screens (
    key TEXT NOT NULL,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    value REAL NOT NULL,
    PRIMARY KEY (key, document_id)
) WITHOUT ROWID;
CREATE INDEX screens_by_document ON screens (document_id);

CREATE TABLE evaluations (
    id TEXT NOT NULL UNIQUE,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES jobs,
    basis TEXT,  -- what its assessments depend on, the requirements aside; NULL where an LLM judged
    body TEXT NOT NULL
);
CREATE INDEX evaluations_by_document ON evaluations (document_id, job_id);

CREATE TABLE llm_replies (
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    key TEXT NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (document_id, key)
);

CREATE TABLE runs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    job_id TEXT NOT NULL REFERENCES jobs,
    job_location TEXT NOT NULL,
    job_text_hash TEXT NOT NULL,
    kind TEXT NOT NULL,  -- ranking, or comparison for one resume alone
    head TEXT NOT NULL  -- the report without its two lists
);

CREATE TABLE run_entries (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,  -- candidate or set_aside
    location TEXT,
    document_id TEXT REFERENCES documents ON DELETE CASCADE,
    owner_id TEXT REFERENCES documents ON DELETE CASCADE,  -- whose attachment or duplicate it is
    evaluation_id TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (run, position)
);
CREATE INDEX run_entries_by_document ON run_entries (document_id);
CREATE INDEX run_entries_by_owner ON run_entries (owner_id) WHERE owner_id IS NOT NULL;

CREATE TABLE report_files (
    location TEXT NOT NULL,
    run_id TEXT NOT NULL,
    lasting INTEGER NOT NULL,  -- 0 for a `latest` report
    PRIMARY KEY (location, run_id)
);

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES jobs,
    job_text_hash TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX decisions_by_document ON decisions (document_id);

-- Hashes of the bytes and of the text of each erased document.
CREATE TABLE erased (hash TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TRIGGER decisions_are_never_changed BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;

CREATE TRIGGER decisions_go_only_by_erasure BEFORE DELETE ON decisions
WHEN OLD.document_id NOT IN erased
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
