-- The id of a resource's dataset, which outlives a change of its name. It is null in rows that are older than this.
ALTER TABLE entry_rows ADD COLUMN dataset_id TEXT;

-- A hash of the address that gave the validators, where the redirects ended. Validators without one are never sent.
ALTER TABLE validator_rows ADD COLUMN source TEXT;

CREATE INDEX state_rows_by_portal ON state_rows (portal);

-- The files in which crawls have kept a resource, until a newer one replaces them. It outlives the runs.
CREATE TABLE kept_rows (
    resource_key BIGINT NOT NULL,
    file TEXT NOT NULL,
    PRIMARY KEY (resource_key, file)
) {clustered};

INSERT INTO kept_rows
SELECT DISTINCT c.resource_key, c.file
FROM check_rows c
JOIN run_rows r ON r.run_id = c.run_id
WHERE r.kind = 'crawl' AND c.file IS NOT NULL;
