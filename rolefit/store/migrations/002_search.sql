-- The search index. All of it can be made again from documents and vectors.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    section TEXT NOT NULL,
    UNIQUE (document_id, start)
);

CREATE VIRTUAL TABLE passage_words USING fts5 (words, tokenize = "unicode61 tokenchars '+#.'");

CREATE TRIGGER words_go_with_their_passage AFTER DELETE ON passages
BEGIN DELETE FROM passage_words WHERE rowid = OLD.id; END;

-- Which documents each index holds. The keyword index is named ''.
CREATE TABLE indexed (
    name TEXT NOT NULL,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    passages INTEGER NOT NULL,
    PRIMARY KEY (name, document_id)
) WITHOUT ROWID;
CREATE INDEX indexed_by_document ON indexed (document_id);

-- Every Chroma server that was given vectors, so that an erasure reaches it.
CREATE TABLE chroma_servers (url TEXT PRIMARY KEY) WITHOUT ROWID;

-- Tells this store's collections from those of another on the same Chroma server.
CREATE TABLE identity (id TEXT NOT NULL);
INSERT INTO identity VALUES (lower(hex(randomblob(8))));

-- The resume folders that were ranked or indexed, which a search covers unless it is told otherwise.
CREATE TABLE folders (location TEXT PRIMARY KEY) WITHOUT ROWID;
