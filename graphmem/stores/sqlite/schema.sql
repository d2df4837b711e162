-- Times are microseconds since 1970 in UTC. Columns follow the fields in rows.py.

CREATE TABLE heads (
    namespace TEXT PRIMARY KEY, "commit" INTEGER NOT NULL, stamp INTEGER,
    revision INTEGER NOT NULL, catalog INTEGER NOT NULL, vectors INTEGER NOT NULL,
    epoch INTEGER NOT NULL, embedder TEXT, replayed INTEGER NOT NULL, restoring INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE commits (
    namespace TEXT NOT NULL, id INTEGER NOT NULL, stamp INTEGER NOT NULL, kind TEXT NOT NULL,
    token TEXT NOT NULL, author TEXT, run TEXT, reason TEXT, replayed INTEGER NOT NULL,
    details TEXT, PRIMARY KEY (namespace, id)
) WITHOUT ROWID;
CREATE INDEX commits_stamp ON commits (namespace, stamp);

CREATE TABLE episodes (
    namespace TEXT NOT NULL, id TEXT NOT NULL, seq INTEGER NOT NULL, created INTEGER NOT NULL,
    t_created INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, at INTEGER NOT NULL,
    digest TEXT NOT NULL, zone TEXT, speaker TEXT, thread TEXT, author TEXT, run TEXT,
    metadata TEXT, memory_type TEXT, confidence REAL, todo TEXT, extracted INTEGER, details TEXT,
    masks TEXT, changed INTEGER
);
CREATE UNIQUE INDEX episodes_id ON episodes (namespace, id);
CREATE INDEX episodes_seq ON episodes (namespace, seq);
CREATE INDEX episodes_thread ON episodes (namespace, thread, seq) WHERE thread IS NOT NULL;
CREATE INDEX episodes_author ON episodes (namespace, author) WHERE author IS NOT NULL;
CREATE INDEX episodes_run ON episodes (namespace, run) WHERE run IS NOT NULL;
CREATE INDEX episodes_todo ON episodes (namespace, todo) WHERE todo IS NOT NULL;
CREATE INDEX episodes_changed ON episodes (namespace, changed) WHERE changed IS NOT NULL;

CREATE TABLE entities (
    namespace TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, loose TEXT, kind TEXT,
    created INTEGER NOT NULL, PRIMARY KEY (namespace, id)
) WITHOUT ROWID;
CREATE INDEX entities_loose ON entities (namespace, loose) WHERE loose IS NOT NULL;

CREATE TABLE claims (
    namespace TEXT NOT NULL, episode_id TEXT NOT NULL, subject_id TEXT NOT NULL,
    subject TEXT NOT NULL, predicate TEXT, object_id TEXT NOT NULL, object TEXT NOT NULL,
    said INTEGER NOT NULL, t_valid INTEGER, t_invalid INTEGER, latest INTEGER,
    valid_precision TEXT, invalid_precision TEXT, implied_end INTEGER NOT NULL,
    "temporary" INTEGER NOT NULL, span_start INTEGER, span_end INTEGER, subject_said TEXT,
    object_said TEXT, confidence REAL, extractor TEXT, author TEXT, run TEXT, memory_type TEXT,
    state TEXT, why TEXT, origin TEXT NOT NULL, id TEXT NOT NULL, lane TEXT NOT NULL,
    position INTEGER NOT NULL, created INTEGER NOT NULL, expired INTEGER
);
CREATE UNIQUE INDEX claims_id ON claims (namespace, id);
CREATE INDEX claims_lane ON claims (namespace, lane, position);
CREATE INDEX claims_episode_id ON claims (namespace, episode_id);
CREATE INDEX claims_state ON claims (namespace, state) WHERE state IS NOT NULL;
CREATE INDEX claims_expired ON claims (namespace, expired) WHERE expired IS NOT NULL;

CREATE TABLE facts (
    namespace TEXT NOT NULL, id TEXT NOT NULL, lane TEXT NOT NULL, subject_id TEXT NOT NULL,
    subject TEXT NOT NULL, predicate TEXT NOT NULL, object_id TEXT NOT NULL, object TEXT NOT NULL,
    text TEXT NOT NULL, t_valid INTEGER NOT NULL, t_invalid INTEGER, t_created INTEGER NOT NULL,
    created INTEGER NOT NULL, links TEXT, t_expired INTEGER, expired INTEGER, changed INTEGER
);
CREATE UNIQUE INDEX facts_id ON facts (namespace, id);
CREATE INDEX facts_lane ON facts (namespace, lane, t_valid);
CREATE INDEX facts_object_id ON facts (namespace, object_id);
CREATE INDEX facts_changed ON facts (namespace, changed) WHERE changed IS NOT NULL;

CREATE TABLE notes (
    namespace TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, revision INTEGER
);
CREATE UNIQUE INDEX notes_id ON notes (namespace, id);
CREATE INDEX notes_revision ON notes (namespace, revision) WHERE revision IS NOT NULL;

CREATE TABLE vectors (
    namespace TEXT NOT NULL, id INTEGER NOT NULL, width INTEGER NOT NULL, digests BLOB NOT NULL,
    data BLOB NOT NULL
);
CREATE UNIQUE INDEX vectors_id ON vectors (namespace, id);

CREATE TABLE actions (
    namespace TEXT NOT NULL, id TEXT NOT NULL, "action" TEXT NOT NULL, at INTEGER NOT NULL,
    commit_number INTEGER NOT NULL, fact_ids TEXT, episode_ids TEXT, details TEXT, author TEXT,
    run TEXT, outcome REAL
);
CREATE UNIQUE INDEX actions_id ON actions (namespace, id);
