"""What an index run leaves behind, in a form that two runs can be compared by."""

import contextlib
import json
import sqlite3

from tests.support import rolefit

_QUERIES = {
    "documents": "SELECT id, text_hash, resume FROM documents",
    "files": "SELECT * FROM files",
    "vectors": "SELECT document_id, model, key, vector FROM vectors WHERE document_id IS NOT NULL",
    "passages": "SELECT document_id, start, end, section, words FROM passages JOIN passage_words w ON id = w.rowid",
}


def rows(data_dir, query):
    with contextlib.closing(sqlite3.connect(f"file:{data_dir}/rolefit.db?mode=ro", uri=True, timeout=60)) as database:
        return sorted(database.execute(query))


def stored(data_dir):
    return {table: rows(data_dir, query) for table, query in _QUERIES.items()}


def succeed(*words, **options):
    done = rolefit(*words, **options)
    assert done.returncode == 0, done.stderr
    return done


def hits(query, *flags, **options):
    return json.loads(succeed("search", query, "--resumes", "pool", "--json", *flags, **options).stdout)["hits"]
