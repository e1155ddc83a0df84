-- A job's text as it was edited in the app. Its file stays as it is.
CREATE TABLE job_edits (
    location TEXT PRIMARY KEY,
    file_text_hash TEXT NOT NULL,  -- of the file's text when the edit was made
    text TEXT NOT NULL
);

-- What a reviewer said of a file in the resume folder. The key is a hash, since a file's name may be a person's.
CREATE TABLE file_marks (
    mark TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (mark, key)
) WITHOUT ROWID;
