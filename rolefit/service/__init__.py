"""What the command line, the matching server and the reviewer app can do.

workspaces.py opens a `Workspace`, and backend.py keeps one open for the app. The other modules do things with one:

- jobs: vacancies.py lists them, and criteria.py checks and saves their criteria;
- documents: documents.py adds, editing.py edits and removal.py removes them, and folder.py keeps a folder read;
- judging: ranking.py runs the agent, and judging.py lets a host's model judge;
- reviewing: review.py records decisions, similar.py suggests corrections, and standings.py says where a job stands;
- output: exports.py makes reports and packs, labels.py a data set of corrections, and profiles.py profiles;
- search: library.py finds passages, people.py finds people, and indexing.py prepares both;
- erasure: forgetting.py and retention.py say whom to erase, and erasure_plan.py and traces.py what is theirs;
- upkeep: health.py checks the set-up, and upkeep.py backs up and repairs.
"""
