-- The index of Boolean search: a row for each resume. It can be made again from the documents.
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL UNIQUE REFERENCES documents ON DELETE CASCADE
);

-- index/people/words.py describes the columns. It cuts and folds the words, so FTS5 only has to split them at spaces.
CREATE VIRTUAL TABLE people_words USING fts5 (
    body, headings, identity, names, title, employer, degree, level, location,
    tokenize = "ascii tokenchars '+#.&_'", columnsize = 0
);

CREATE TRIGGER words_go_with_their_person AFTER DELETE ON people
BEGIN DELETE FROM people_words WHERE rowid = OLD.id; END;

CREATE TRIGGER a_resume_read_anew_is_indexed_anew AFTER UPDATE OF resume ON documents
BEGIN DELETE FROM people WHERE document_id = OLD.id; END;
