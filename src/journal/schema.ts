/** Kept in `PRAGMA user_version`. Every later version must still open the fixtures in test/journal. */
export const FORMAT = 1;

/** Each hook process parses this again, so it holds no index that a query does not need. */
export const SCHEMA = `
PRAGMA user_version = ${FORMAT};
PRAGMA journal_mode = WAL;

CREATE TABLE sessions (
  id INTEGER PRIMARY KEY AUTOINCREMENT, agent TEXT NOT NULL, name TEXT NOT NULL, at INTEGER NOT NULL,
  steps INTEGER NOT NULL DEFAULT 0, changes INTEGER NOT NULL DEFAULT 0, background INTEGER NOT NULL DEFAULT 0,
  surveyed TEXT, parent TEXT, UNIQUE (agent, name));
CREATE TABLE calls (
  id INTEGER PRIMARY KEY, session INTEGER NOT NULL, step INTEGER NOT NULL, at INTEGER NOT NULL,
  tool TEXT NOT NULL, summary TEXT NOT NULL, verdict TEXT NOT NULL, observed INTEGER NOT NULL,
  outcome TEXT NOT NULL, status INTEGER, key TEXT, plan TEXT, detail TEXT NOT NULL);
CREATE INDEX awaited ON calls (session, key) WHERE key IS NOT NULL;
CREATE TABLE passes (
  session INTEGER, command TEXT, folder TEXT, changes INTEGER NOT NULL, at INTEGER NOT NULL,
  PRIMARY KEY (session, command, folder)) WITHOUT ROWID;
CREATE TABLE budgets (session INTEGER, rule TEXT, used INTEGER NOT NULL, PRIMARY KEY (session, rule)) WITHOUT ROWID;

CREATE TABLE nodes (
  id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, name TEXT NOT NULL,
  session INTEGER, call INTEGER, step INTEGER);
CREATE TABLE edges (
  target INTEGER, label TEXT, origin INTEGER, evidence TEXT NOT NULL, PRIMARY KEY (target, label, origin)) WITHOUT ROWID;
CREATE TABLE sources (node INTEGER PRIMARY KEY, label TEXT NOT NULL, place TEXT NOT NULL, stamp TEXT, UNIQUE (place, label));
CREATE TABLE marks (path TEXT, label TEXT, node INTEGER NOT NULL, PRIMARY KEY (path, label)) WITHOUT ROWID;
CREATE TABLE reveals (
  session INTEGER, label TEXT, source INTEGER, node INTEGER NOT NULL, PRIMARY KEY (session, label, source)) WITHOUT ROWID;
CREATE TABLE fingerprints (
  anchor INTEGER, length INTEGER, digest INTEGER, source INTEGER,
  PRIMARY KEY (anchor, length, digest, source)) WITHOUT ROWID;
CREATE TABLE fingerprint_key (key BLOB NOT NULL);
INSERT INTO fingerprint_key VALUES (randomblob(36));

-- SQLite cannot push a filter into a recursive view, so a question puts its starting nodes in \`focus\`.
CREATE TABLE focus (node INTEGER, label TEXT);
CREATE VIEW slice AS WITH RECURSIVE reached (root, label, node) AS (
  SELECT node, label, node FROM focus
  UNION
  SELECT root, label, origin FROM reached JOIN edges USING (label) WHERE target = node
) SELECT * FROM reached;
`;
