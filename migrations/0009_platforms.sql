-- The kind of catalogue that a crawl listed. Null for local files, and for a portal that has never been reached.
ALTER TABLE run_rows ADD COLUMN platform TEXT;
UPDATE run_rows SET platform = 'ckan' WHERE kind = 'crawl' AND status <> 'failed';

CREATE OR REPLACE VIEW runs AS
SELECT run_id, portal, started_at, finished_at, status, kind, narrowed, note, listed, ok, broken, unknown, bytes, cause,
    platform
FROM run_rows;
