-- The judge's reading of each resume, which serves every job. It can be made again from the document.
CREATE TABLE readings (
    document_id TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    key TEXT NOT NULL,
    reading BLOB NOT NULL
);

-- Resumes are now cut and embedded statement by statement, so the search index is made again when it is next used.
DELETE FROM passages;
DELETE FROM indexed;
DELETE FROM vectors;
