-- What an instrumented run records. docs/recording.md explains the terms.
-- Offsets are bytes from the start of an allocation. A side is 'host' or 'device'.
PRAGMA application_id = 1094927170; -- "ACCB"
PRAGMA user_version = 1;

-- One row.
CREATE TABLE run (
  command TEXT NOT NULL,    -- the program and its arguments, quoted as for a shell
  directory TEXT NOT NULL,
  starts_mpi INTEGER NOT NULL, -- the program runs on every rank, and each has its own database
  rank INTEGER NOT NULL,
  rank_count INTEGER NOT NULL,
  ending TEXT NOT NULL,     -- 'exit', 'error' (of the runtime), 'signal', or 'running' if killed
  signal INTEGER,
  seconds REAL NOT NULL
);

-- A file that is known only by the name in a site has nothing else.
CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,       -- as messages give it
  path TEXT,                -- absolute
  hash TEXT,                -- SHA-256 of its bytes, in hexadecimal
  text BLOB                 -- as it was compiled
);

-- The host code of a source file, or a kernel that ran.
CREATE TABLE units (
  id INTEGER PRIMARY KEY,
  facts TEXT NOT NULL       -- JSON, as docs/facts.md describes it
);

-- Every site of the facts, run or not, and the points. These are the kinds of point:
--   'before', 'after'  a statement of the facts
--   'enter', 'exit'    the two ends of a directive's data clauses; enter data and exit data have one
--   'update'
--   'launch'           a kernel, with its implicit copies
--   'routine'          a routine of openacc.h that has no directive's effect, or an MPI call that
--                      moves device data
CREATE TABLE sites (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  file INTEGER NOT NULL REFERENCES files,
  line INTEGER NOT NULL,    -- for 'after' too, where the statement starts
  column INTEGER NOT NULL,
  executions INTEGER NOT NULL, -- exact for a point; otherwise 1 if it ran
  first_tick INTEGER,       -- of a point that ran; a tick is the number of points passed so far
  last_tick INTEGER,
  function TEXT,
  name TEXT,                -- of its variable, or of the routine of openacc.h that it is a call of
  unit INTEGER REFERENCES units,
  number INTEGER,           -- in its unit's "sites"; null for a point
  statement INTEGER,        -- in its unit's "statements"
  statement_kind TEXT,
  kernel INTEGER REFERENCES sites, -- for a site in a kernel, its launch
  callee TEXT,              -- this and the rest are as in the facts
  declared INTEGER,
  depth INTEGER,
  type TEXT,
  fallback INTEGER NOT NULL,
  fatal INTEGER NOT NULL
);

-- Allocations that were mapped. Those with one site, size and first clause are one array.
CREATE TABLE arrays (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,       -- as the first clause or kernel to map it called it, or a variable did
  storage TEXT NOT NULL,    -- 'heap', 'stack', 'global', 'device' (acc_malloc) or 'unknown'
  site INTEGER REFERENCES sites, -- of the allocation
  bytes INTEGER NOT NULL,   -- of one allocation
  element_bytes INTEGER NOT NULL,
  allocations INTEGER NOT NULL,
  doubt TEXT                -- why its flows may be incomplete, or null
);

-- What a clause named each time that it ran, or what a launch or a routine of openacc.h did with
-- no clause. Bytes and transfers are those that the runtime's statistics count.
CREATE TABLE uses (
  id INTEGER PRIMARY KEY,
  point INTEGER NOT NULL REFERENCES sites,
  clause INTEGER,           -- its position in the directive, from 0; null for an implicit copy
  array INTEGER NOT NULL REFERENCES arrays,
  kind TEXT NOT NULL,       -- 'copy', 'copyin', ..., 'self', 'device', 'routine', 'kernel' for
                            -- a kernel's argument, or 'message' for an MPI buffer on the device
  name TEXT NOT NULL,
  level INTEGER NOT NULL,   -- how many pointers lead from the clause's variable to the array
  base INTEGER,             -- the offset of index 0; null if it varied
  element_bytes INTEGER NOT NULL,
  executions INTEGER NOT NULL,
  creations INTEGER NOT NULL, -- executions that made it present
  releases INTEGER NOT NULL,  -- and that made it absent
  uploads INTEGER NOT NULL,   -- one that takes rows of several arrays counts for the first
  uploaded_bytes INTEGER NOT NULL,
  downloads INTEGER NOT NULL,
  downloaded_bytes INTEGER NOT NULL,
  first_tick INTEGER NOT NULL,
  last_tick INTEGER NOT NULL,
  named INTEGER REFERENCES sets, -- all that it named
  moved INTEGER REFERENCES sets  -- all that it copied; null for nothing
);

-- A use's subarray, outermost first. A value was constant if its least and most are equal.
CREATE TABLE dimensions (
  use INTEGER NOT NULL REFERENCES uses,
  position INTEGER NOT NULL,
  least_lower INTEGER NOT NULL, most_lower INTEGER NOT NULL,
  least_length INTEGER NOT NULL, most_length INTEGER NOT NULL,
  least_stride INTEGER NOT NULL, most_stride INTEGER NOT NULL,
  PRIMARY KEY (use, position)
) WITHOUT ROWID;

-- The values of the integer variables and constants in scope at a point: over all of its executions if `array` is
-- null, and otherwise over those that named that array. An 'exit' has those of its 'enter'.
CREATE TABLE bindings (
  site INTEGER NOT NULL REFERENCES sites,
  array INTEGER REFERENCES arrays,
  name TEXT NOT NULL,
  least INTEGER NOT NULL,
  most INTEGER NOT NULL,
  mean REAL NOT NULL
);

-- The arrays and pointers in scope at a 'before' or 'after' point, and the arrays that they led to.
CREATE TABLE targets (
  site INTEGER NOT NULL REFERENCES sites,
  name TEXT NOT NULL,
  array INTEGER NOT NULL REFERENCES arrays,
  offset INTEGER NOT NULL,  -- the first time
  strides TEXT NOT NULL,    -- likewise: a JSON list of bytes, outermost first
  varies INTEGER NOT NULL   -- either was different at another time
);

-- The points that a value passed between its write and a read. Signature 0 has none. A point has a
-- row for each distinct thing that it did to the element. The first and the last time of all rows
-- are numbered in one order, from 0; they are equal if it happened once. A 'launch' is passed before its
-- kernel runs, and again after it if it has implicit copies.
CREATE TABLE passages (
  signature INTEGER NOT NULL,
  first INTEGER NOT NULL,
  last INTEGER NOT NULL,
  point INTEGER NOT NULL REFERENCES sites,
  created INTEGER NOT NULL, -- these four are 0 or 1, and happen in this order
  uploaded INTEGER NOT NULL,
  downloaded INTEGER NOT NULL,
  released INTEGER NOT NULL,
  PRIMARY KEY (signature, first)
) WITHOUT ROWID;

-- Elements that one site wrote and another read. Within a launch, and on the host between two
-- points, a read of an element is recorded only if it is the first access to it.
CREATE TABLE flows (
  id INTEGER PRIMARY KEY,
  array INTEGER NOT NULL REFERENCES arrays,
  writer_side TEXT,         -- null: nobody wrote them
  writer INTEGER REFERENCES sites, -- null for a value that the allocation came with
  signature INTEGER,        -- null if there were too many to keep; the array then has a doubt
  reader_side TEXT NOT NULL,
  reader INTEGER NOT NULL REFERENCES sites,
  stale INTEGER NOT NULL,   -- somebody wrote the value, and the reader's copy did not have it
  bytes_read INTEGER NOT NULL, -- counting an element each time that it was recorded
  elements INTEGER NOT NULL REFERENCES sets
);

-- Every site that read or wrote an array, before its first mapping too.
CREATE TABLE touches (
  array INTEGER NOT NULL REFERENCES arrays,
  side TEXT NOT NULL,
  site INTEGER NOT NULL REFERENCES sites,
  writes INTEGER NOT NULL,
  first_tick INTEGER NOT NULL,
  last_tick INTEGER NOT NULL,
  written INTEGER REFERENCES sets -- all that it wrote after the first mapping, read later or not
);

-- Two iterations of one launch of a parallel loop touched an element, and one changed it.
CREATE TABLE conflicts (
  array INTEGER NOT NULL REFERENCES arrays,
  kernel INTEGER NOT NULL REFERENCES sites,
  first_site INTEGER NOT NULL REFERENCES sites,
  first_writes INTEGER NOT NULL,
  second_site INTEGER NOT NULL REFERENCES sites,
  second_writes INTEGER NOT NULL,
  count INTEGER NOT NULL,
  offset INTEGER NOT NULL,  -- this and the iterations are of the first case
  first_iteration TEXT NOT NULL, -- such as 'i = 3, j = 0'
  second_iteration TEXT NOT NULL
);

-- A set of bytes is a union of at most 64 boxes, which do not overlap.
CREATE TABLE sets (
  id INTEGER PRIMARY KEY,
  bytes INTEGER NOT NULL,   -- exact, even if the boxes are not
  coarse INTEGER NOT NULL   -- the boxes hold other bytes too
);

-- The `bytes` at start + i * stride1 + j * stride2 + k * stride3, for each i below count1, and so
-- on. Strides ascend. An axis that is not needed has count 1 and stride 0.
CREATE TABLE boxes (
  set_id INTEGER NOT NULL REFERENCES sets,
  start INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  count1 INTEGER NOT NULL, stride1 INTEGER NOT NULL,
  count2 INTEGER NOT NULL, stride2 INTEGER NOT NULL,
  count3 INTEGER NOT NULL, stride3 INTEGER NOT NULL,
  PRIMARY KEY (set_id, start)
) WITHOUT ROWID;

-- The hints' part of the recording: JSON, as docs/advisor.md describes it.
CREATE TABLE itineraries (
  rank INTEGER NOT NULL,
  json TEXT NOT NULL
);

CREATE VIEW places AS
SELECT sites.id AS site, files.name || ':' || line AS place
FROM sites JOIN files ON files.id = sites.file;

CREATE VIEW transfers AS
SELECT place, sites.kind AS point, uses.kind AS clause, uses.name, uses.array, uses.executions,
       uploads, uploaded_bytes, downloads, downloaded_bytes
FROM uses JOIN sites ON sites.id = uses.point JOIN places ON places.site = uses.point
WHERE uploaded_bytes + downloaded_bytes > 0;

CREATE VIEW reads AS
SELECT arrays.name, flows.array, writer_side, writers.place AS written_at, reader_side,
       readers.place AS read_at, stale, sum(bytes_read) AS bytes_read
FROM flows JOIN arrays ON arrays.id = flows.array
JOIN places AS readers ON readers.site = reader
LEFT JOIN places AS writers ON writers.site = writer
GROUP BY flows.array, writer_side, written_at, reader_side, read_at, stale;

CREATE VIEW needs AS SELECT * FROM reads WHERE writer_side <> reader_side;

CREATE VIEW stale_reads AS SELECT * FROM reads WHERE stale;

CREATE VIEW uninitialised_reads AS
SELECT name, array, reader_side, read_at, bytes_read FROM reads WHERE writer_side IS NULL;

CREATE VIEW conflicting_iterations AS
SELECT arrays.name, loops.place AS loop, firsts.place AS first_at, first_writes, first_iteration,
       seconds.place AS second_at, second_writes, second_iteration, offset, count
FROM conflicts JOIN arrays ON arrays.id = conflicts.array
JOIN places AS loops ON loops.site = kernel
JOIN places AS firsts ON firsts.site = first_site
JOIN places AS seconds ON seconds.site = second_site;
