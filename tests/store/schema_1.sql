-- A data folder of the first schema, with fictional people. It stands for what users have: never edit it.
BEGIN TRANSACTION;
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES jobs,
    job_text_hash TEXT NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO "decisions" VALUES(1,'958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0','992fedbba1334235','b8de3ff2d386fa0c6d54c097c3284f6680b17f98fc90124d6974aedd61cd7c34','{"decision":"approve","reviewer":"Kim","note":"Call on Monday","verdict":null,"at":"2026-12-25T11:34:18+00:00","via":"app"}');
CREATE TABLE documents (
    id TEXT PRIMARY KEY,  -- SHA-256 of the bytes
    text_hash TEXT NOT NULL,
    parser_version INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    card TEXT NOT NULL,
    resume TEXT NOT NULL
);
INSERT INTO "documents" VALUES('31c14d26eb166e4f98a6ac82da838835fd679242ffa39f5e137b2dbe954abf2c','112967305ed039014f2d9b48d1e110d6f40d8a0b6a505fa19ed7aa5499ddfd84',3,'2026-12-25T11:34:17+00:00','{"id":"31c14d26eb166e4f98a6ac82da838835fd679242ffa39f5e137b2dbe954abf2c","text_hash":"112967305ed039014f2d9b48d1e110d6f40d8a0b6a505fa19ed7aa5499ddfd84","parser_version":3,"first_seen":"2026-12-25T11:34:17+00:00","name":"Odile Vantongeren","email":"odile@example.com","phones":[],"kind":"resume","language":"en","ocr":false,"hidden_text":"","warnings":[]}','{"sha256":"31c14d26eb166e4f98a6ac82da838835fd679242ffa39f5e137b2dbe954abf2c","parser_version":3,"text":"Odile Vantongeren\nodile@example.com\n\nExperience\nData Engineer, Harbour Systems, 2018 - Present\n- Built the Quillfeather pipeline in Python and Airflow.\n- Ran it on Kubernetes.\n","hidden_text":"","warnings":[],"name":"Odile Vantongeren","email":"odile@example.com","phones":[],"skills":[],"kind":"resume","language":"en","pages":[],"spans":[{"kind":"other","start":0,"end":37},{"kind":"identity","start":0,"end":17},{"kind":"identity","start":18,"end":35},{"kind":"experience","start":37,"end":176},{"kind":"job","start":48,"end":176}],"positions":[{"start":48,"heading_end":94,"end":176,"title":"Data Engineer","began":"2018","ended":"present"}]}');
INSERT INTO "documents" VALUES('958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0','6fcf61cba45ec649941317821fd2f0e1f4d9222c356238ad1ca6ad68ef37f9ae',3,'2026-12-25T11:34:17+00:00','{"id":"958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0","text_hash":"6fcf61cba45ec649941317821fd2f0e1f4d9222c356238ad1ca6ad68ef37f9ae","parser_version":3,"first_seen":"2026-12-25T11:34:17+00:00","name":"Ravi Menon","email":"ravi@example.com","phones":[],"kind":"resume","language":null,"ocr":false,"hidden_text":"","warnings":[]}','{"sha256":"958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0","parser_version":3,"text":"Ravi Menon\nravi@example.com\n\nExperience\nDeveloper, Harbour Systems, 2018 - Present\n- Wrote billing services in Python.\n","hidden_text":"","warnings":[],"name":"Ravi Menon","email":"ravi@example.com","phones":[],"skills":[],"kind":"resume","language":null,"pages":[],"spans":[{"kind":"other","start":0,"end":29},{"kind":"identity","start":0,"end":10},{"kind":"identity","start":11,"end":27},{"kind":"experience","start":29,"end":119},{"kind":"job","start":40,"end":119}],"positions":[{"start":40,"heading_end":82,"end":119,"title":"Developer","began":"2018","ended":"present"}]}');
INSERT INTO "documents" VALUES('dd668709206f71ec35cc1c9a86258ffbe32efab8270f7ccdd2c8db9cc116d394','68434e80498255480dc0deae820be6146de96b7f576b0150966732631bbb76bc',3,'2026-12-25T11:34:17+00:00','{"id":"dd668709206f71ec35cc1c9a86258ffbe32efab8270f7ccdd2c8db9cc116d394","text_hash":"68434e80498255480dc0deae820be6146de96b7f576b0150966732631bbb76bc","parser_version":3,"first_seen":"2026-12-25T11:34:17+00:00","name":"Tess Okoro","email":"tess@example.com","phones":[],"kind":"resume","language":null,"ocr":false,"hidden_text":"","warnings":[]}','{"sha256":"dd668709206f71ec35cc1c9a86258ffbe32efab8270f7ccdd2c8db9cc116d394","parser_version":3,"text":"Tess Okoro\ntess@example.com\n\nExperience\nBaker, Harbour Systems, 2018 - Present\n- Baked sourdough bread and ordered flour.\n","hidden_text":"","warnings":[],"name":"Tess Okoro","email":"tess@example.com","phones":[],"skills":[],"kind":"resume","language":null,"pages":[],"spans":[{"kind":"other","start":0,"end":29},{"kind":"identity","start":0,"end":10},{"kind":"identity","start":11,"end":27},{"kind":"experience","start":29,"end":122},{"kind":"job","start":40,"end":122}],"positions":[{"start":40,"heading_end":78,"end":122,"title":"Baker","began":"2018","ended":"present"}]}');
CREATE TABLE erased (hash TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE evaluations (
    id TEXT NOT NULL UNIQUE,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES jobs,
    basis TEXT,  -- what its assessments depend on, the requirements aside; NULL where an LLM judged
    body TEXT NOT NULL
);
INSERT INTO "evaluations" VALUES('6ec1ee7fbf7cc4afd833e0b8b434b599','31c14d26eb166e4f98a6ac82da838835fd679242ffa39f5e137b2dbe954abf2c','992fedbba1334235','fd75c2eee6a93a2ef8a433611aa4f24f','{"id":"6ec1ee7fbf7cc4afd833e0b8b434b599","document_id":"31c14d26eb166e4f98a6ac82da838835fd679242ffa39f5e137b2dbe954abf2c","job_id":"992fedbba1334235","job_text_hash":"b8de3ff2d386fa0c6d54c097c3284f6680b17f98fc90124d6974aedd61cd7c34","requirements":[{"id":"R1","text":"5+ years of Python","priority":"must","weight":1.0},{"id":"R2","text":"Experience with Airflow","priority":"must","weight":1.0},{"id":"R3","text":"Kubernetes","priority":"nice","weight":1.0}],"assessments":[{"requirement":"R1","status":"met","reason":"Dated jobs show 8.5 years of Python; 5 years asked for.","confidence":0.95,"evidence":[{"quote":"Built the Quillfeather pipeline in Python and Airflow.","section":"experience","page":null,"start":97,"end":151},{"quote":"Data Engineer, Harbour Systems, 2018 - Present","section":"experience","page":null,"start":48,"end":94}],"llm":null,"llm_error":null},{"requirement":"R2","status":"met","reason":"Shows Airflow in a job.","confidence":0.97,"evidence":[{"quote":"Built the Quillfeather pipeline in Python and Airflow.","section":"experience","page":null,"start":97,"end":151}],"llm":null,"llm_error":null},{"requirement":"R3","status":"met","reason":"Shows Kubernetes in a job.","confidence":0.97,"evidence":[{"quote":"Ran it on Kubernetes.","section":"experience","page":null,"start":154,"end":175}],"llm":null,"llm_error":null}],"scorecard":{"score":88.63,"verdict":"strong_match","confidence":0.99,"parts":[{"name":"Requirements met","weight":40.0,"points":40.0},{"name":"Closeness of role","weight":35.0,"points":29.4},{"name":"Overall relevance","weight":25.0,"points":19.23}],"requirement_points":{"R1":16.0,"R2":16.0,"R3":8.0},"doubts":[]},"flags":[],"summary":"Strong match: meets 2 of 2 must-haves and 1 of 1 nice-to-have.","llm_score":null,"summary_by_llm":false}');
INSERT INTO "evaluations" VALUES('e133ccd7428269e90316ec6810d194ef','958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0','992fedbba1334235','828af77802a262a0f21532c9602f1128','{"id":"e133ccd7428269e90316ec6810d194ef","document_id":"958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0","job_id":"992fedbba1334235","job_text_hash":"b8de3ff2d386fa0c6d54c097c3284f6680b17f98fc90124d6974aedd61cd7c34","requirements":[{"id":"R1","text":"5+ years of Python","priority":"must","weight":1.0},{"id":"R2","text":"Experience with Airflow","priority":"must","weight":1.0},{"id":"R3","text":"Kubernetes","priority":"nice","weight":1.0}],"assessments":[{"requirement":"R1","status":"met","reason":"Dated jobs show 8.5 years of Python; 5 years asked for.","confidence":0.95,"evidence":[{"quote":"Wrote billing services in Python.","section":"experience","page":null,"start":85,"end":118},{"quote":"Developer, Harbour Systems, 2018 - Present","section":"experience","page":null,"start":40,"end":82}],"llm":null,"llm_error":null},{"requirement":"R2","status":"missing","reason":"Nothing shows Airflow.","confidence":0.96,"evidence":[],"llm":null,"llm_error":null},{"requirement":"R3","status":"missing","reason":"Nothing shows Kubernetes.","confidence":0.96,"evidence":[],"llm":null,"llm_error":null}],"scorecard":{"score":21.2,"verdict":"weak_match","confidence":0.99,"parts":[{"name":"Requirements met","weight":40.0,"points":16.0},{"name":"Closeness of role","weight":35.0,"points":0.0},{"name":"Overall relevance","weight":25.0,"points":5.2}],"requirement_points":{"R1":16.0,"R2":0.0,"R3":0.0},"doubts":[]},"flags":[],"summary":"Weak match: meets 1 of 2 must-haves and 0 of 1 nice-to-have. Nothing shows \"Experience with Airflow\".","llm_score":null,"summary_by_llm":false}');
INSERT INTO "evaluations" VALUES('36a4457eaeba7f623e86e9f2f67b036b','dd668709206f71ec35cc1c9a86258ffbe32efab8270f7ccdd2c8db9cc116d394','992fedbba1334235','3b09d6cd587ea6b29f1c5bb2ce4e1cec','{"id":"36a4457eaeba7f623e86e9f2f67b036b","document_id":"dd668709206f71ec35cc1c9a86258ffbe32efab8270f7ccdd2c8db9cc116d394","job_id":"992fedbba1334235","job_text_hash":"b8de3ff2d386fa0c6d54c097c3284f6680b17f98fc90124d6974aedd61cd7c34","requirements":[{"id":"R1","text":"5+ years of Python","priority":"must","weight":1.0},{"id":"R2","text":"Experience with Airflow","priority":"must","weight":1.0},{"id":"R3","text":"Kubernetes","priority":"nice","weight":1.0}],"assessments":[{"requirement":"R1","status":"missing","reason":"Nothing shows Python.","confidence":0.96,"evidence":[],"llm":null,"llm_error":null},{"requirement":"R2","status":"missing","reason":"Nothing shows Airflow.","confidence":0.96,"evidence":[],"llm":null,"llm_error":null},{"requirement":"R3","status":"missing","reason":"Nothing shows Kubernetes.","confidence":0.96,"evidence":[],"llm":null,"llm_error":null}],"scorecard":{"score":0.0,"verdict":"weak_match","confidence":0.99,"parts":[{"name":"Requirements met","weight":40.0,"points":0.0},{"name":"Closeness of role","weight":35.0,"points":0.0},{"name":"Overall relevance","weight":25.0,"points":0.0}],"requirement_points":{"R1":0.0,"R2":0.0,"R3":0.0},"doubts":[]},"flags":[],"summary":"Weak match: meets 0 of 2 must-haves and 0 of 1 nice-to-have. Nothing shows \"5+ years of Python\" or \"Experience with Airflow\".","llm_score":null,"summary_by_llm":false}');
CREATE TABLE files (
    location TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO "files" VALUES('/desk/pool/odile.txt','23c183-b0-18f47bf7d0e36431-18f47bf7d0e36431','31c14d26eb166e4f98a6ac82da838835fd679242ffa39f5e137b2dbe954abf2c');
INSERT INTO "files" VALUES('/desk/pool/ravi.txt','23c184-77-18f47bf7d0e4a055-18f47bf7d0e4a055','958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0');
INSERT INTO "files" VALUES('/desk/pool/tess.txt','23c185-7a-18f47bf7d0e66b29-18f47bf7d0e66b29','dd668709206f71ec35cc1c9a86258ffbe32efab8270f7ccdd2c8db9cc116d394');
CREATE TABLE job_files (
    location TEXT NOT NULL UNIQUE,
    job_id TEXT NOT NULL REFERENCES jobs,
    text_hash TEXT NOT NULL
);
INSERT INTO "job_files" VALUES('/desk/job.txt','992fedbba1334235','b8de3ff2d386fa0c6d54c097c3284f6680b17f98fc90124d6974aedd61cd7c34');
CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    criteria TEXT,
    criteria_text_hash TEXT
);
INSERT INTO "jobs" VALUES('992fedbba1334235','Data Engineer','b8de3ff2d386fa0c6d54c097c3284f6680b17f98fc90124d6974aedd61cd7c34','[{"id":"R1","text":"5+ years of Python","priority":"must","weight":2.0},{"id":"R2","text":"Experience with Airflow","priority":"must","weight":1.0},{"id":"R3","text":"Kubernetes","priority":"nice","weight":1.0}]','b8de3ff2d386fa0c6d54c097c3284f6680b17f98fc90124d6974aedd61cd7c34');
CREATE TABLE llm_replies (
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    key TEXT NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (document_id, key)
);
CREATE TABLE report_files (
    location TEXT NOT NULL,
    run_id TEXT NOT NULL,
    lasting INTEGER NOT NULL,  -- 0 for a `latest` report
    PRIMARY KEY (location, run_id)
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
INSERT INTO "run_entries" VALUES(1,0,'candidate','/desk/pool/odile.txt','31c14d26eb166e4f98a6ac82da838835fd679242ffa39f5e137b2dbe954abf2c',NULL,'6ec1ee7fbf7cc4afd833e0b8b434b599','{"rank":1,"path":"odile.txt","source":"pool/odile.txt","name":"Odile Vantongeren","email":"odile@example.com","document_id":"31c14d26eb166e4f98a6ac82da838835fd679242ffa39f5e137b2dbe954abf2c","evaluation_id":"6ec1ee7fbf7cc4afd833e0b8b434b599","score":88.63,"llm_score":null,"verdict":"strong_match","confidence":0.99,"status":"completed","summary":"Strong match: meets 2 of 2 must-haves and 1 of 1 nice-to-have.","summary_by":"built-in","flags":[],"possible_duplicates":[],"first_seen":"2026-12-25T11:34:17+00:00","doubts":[],"warnings":[],"hidden_text":"","parts":[{"name":"Requirements met","weight":40.0,"points":40.0},{"name":"Closeness of role","weight":35.0,"points":29.4},{"name":"Overall relevance","weight":25.0,"points":19.23}],"requirement_points":{"R1":16.0,"R2":16.0,"R3":8.0}}');
INSERT INTO "run_entries" VALUES(1,1,'candidate','/desk/pool/ravi.txt','958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0',NULL,'e133ccd7428269e90316ec6810d194ef','{"rank":2,"path":"ravi.txt","source":"pool/ravi.txt","name":"Ravi Menon","email":"ravi@example.com","document_id":"958809c9e20d9e706e0efd6228997f9c3aff5eb4cf438ff8c7fe2ff7ff9018b0","evaluation_id":"e133ccd7428269e90316ec6810d194ef","score":21.2,"llm_score":null,"verdict":"weak_match","confidence":0.99,"status":"completed","summary":"Weak match: meets 1 of 2 must-haves and 0 of 1 nice-to-have. Nothing shows \"Experience with Airflow\".","summary_by":"built-in","flags":[],"possible_duplicates":[],"first_seen":"2026-12-25T11:34:17+00:00","doubts":[],"warnings":[],"hidden_text":"","parts":[{"name":"Requirements met","weight":40.0,"points":16.0},{"name":"Closeness of role","weight":35.0,"points":0.0},{"name":"Overall relevance","weight":25.0,"points":5.2}],"requirement_points":{"R1":16.0,"R2":0.0,"R3":0.0}}');
INSERT INTO "run_entries" VALUES(1,2,'candidate','/desk/pool/tess.txt','dd668709206f71ec35cc1c9a86258ffbe32efab8270f7ccdd2c8db9cc116d394',NULL,'36a4457eaeba7f623e86e9f2f67b036b','{"rank":3,"path":"tess.txt","source":"pool/tess.txt","name":"Tess Okoro","email":"tess@example.com","document_id":"dd668709206f71ec35cc1c9a86258ffbe32efab8270f7ccdd2c8db9cc116d394","evaluation_id":"36a4457eaeba7f623e86e9f2f67b036b","score":0.0,"llm_score":null,"verdict":"weak_match","confidence":0.99,"status":"completed","summary":"Weak match: meets 0 of 2 must-haves and 0 of 1 nice-to-have. Nothing shows \"5+ years of Python\" or \"Experience with Airflow\".","summary_by":"built-in","flags":[],"possible_duplicates":[],"first_seen":"2026-12-25T11:34:17+00:00","doubts":[],"warnings":[],"hidden_text":"","parts":[{"name":"Requirements met","weight":40.0,"points":0.0},{"name":"Closeness of role","weight":35.0,"points":0.0},{"name":"Overall relevance","weight":25.0,"points":0.0}],"requirement_points":{"R1":0.0,"R2":0.0,"R3":0.0}}');
CREATE TABLE runs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    job_id TEXT NOT NULL REFERENCES jobs,
    job_location TEXT NOT NULL,
    job_text_hash TEXT NOT NULL,
    kind TEXT NOT NULL,  -- ranking, or comparison for one resume alone
    head TEXT NOT NULL  -- the report without its two lists
);
INSERT INTO "runs" VALUES(1,'20261225T113416-e2ef9f78-e3303066','992fedbba1334235','/desk/job.txt','b8de3ff2d386fa0c6d54c097c3284f6680b17f98fc90124d6974aedd61cd7c34','ranking','{"format":1,"run_id":"20261225T113416-e2ef9f78-e3303066","created":"2026-12-25T11:34:18+00:00","resumes":"pool","settings":{"as_of":"2026-12","embeddings":null,"llm":null,"depth":500,"top":10,"scoring_version":1},"job":{"id":"992fedbba1334235","path":"job.txt","title":"Data Engineer","requirements":[{"id":"R1","text":"5+ years of Python","priority":"must","weight":1.0},{"id":"R2","text":"Experience with Airflow","priority":"must","weight":1.0},{"id":"R3","text":"Kubernetes","priority":"nice","weight":1.0}],"criteria":"job"},"notices":[],"candidates":[],"set_aside":[]}');
CREATE TABLE screens (
    key TEXT NOT NULL,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    value REAL NOT NULL,
    PRIMARY KEY (key, document_id)
) WITHOUT ROWID;
CREATE TABLE vectors (
    document_id TEXT REFERENCES documents ON DELETE CASCADE,  -- NULL for a job's text
    model TEXT NOT NULL,
    key BLOB NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX files_by_document ON files (document_id);
CREATE UNIQUE INDEX vectors_by_key ON vectors (model, key, ifnull(document_id, ''));
CREATE INDEX vectors_by_document ON vectors (document_id);
CREATE INDEX screens_by_document ON screens (document_id);
CREATE INDEX evaluations_by_document ON evaluations (document_id, job_id);
CREATE INDEX run_entries_by_document ON run_entries (document_id);
CREATE INDEX run_entries_by_owner ON run_entries (owner_id) WHERE owner_id IS NOT NULL;
CREATE INDEX decisions_by_document ON decisions (document_id);
CREATE TRIGGER decisions_are_never_changed BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
CREATE TRIGGER decisions_go_only_by_erasure BEFORE DELETE ON decisions
WHEN OLD.document_id NOT IN erased
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',1);
INSERT INTO "sqlite_sequence" VALUES('decisions',1);
COMMIT;
PRAGMA user_version = 1;
