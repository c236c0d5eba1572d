-- Why a run failed, whose it is, and what it asked for. The listing is JSON, and null until it has ended.
ALTER TABLE run_rows ADD COLUMN cause TEXT;
ALTER TABLE run_rows ADD COLUMN listener TEXT NOT NULL DEFAULT 'crawl';
ALTER TABLE run_rows ADD COLUMN audience_key BIGINT;
ALTER TABLE run_rows ADD COLUMN selection TEXT NOT NULL DEFAULT '';
ALTER TABLE run_rows ADD COLUMN reading TEXT NOT NULL DEFAULT '';
ALTER TABLE run_rows ADD COLUMN is_standard BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE run_rows ADD COLUMN listing TEXT;

-- Those who are told of one kind of run of a portal, and the last run that they were told of.
CREATE TABLE audience_rows (
    audience_key {serial},
    fingerprint TEXT NOT NULL UNIQUE,
    told_through BIGINT NOT NULL
);

-- The revision of a finding that an audience was last told. Without a row that is 0.
CREATE TABLE told_rows (
    audience_key BIGINT NOT NULL,
    finding_id BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (audience_key, finding_id)
) {clustered};

-- How many datasets the last whole listing of an extent of a portal had. It outlives the runs.
CREATE TABLE catalogue_rows (
    portal TEXT NOT NULL,
    extent TEXT NOT NULL,
    datasets BIGINT NOT NULL,
    PRIMARY KEY (portal, extent)
) {clustered};

-- The findings that are here already are of revision 0, and so count as told to everyone.
ALTER TABLE finding_rows ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE finding_rows ADD COLUMN resolution TEXT;
ALTER TABLE finding_rows ADD COLUMN lingers BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE finding_rows ADD COLUMN old_document BIGINT;
ALTER TABLE finding_rows ADD COLUMN old_datasets BIGINT;
ALTER TABLE finding_rows ADD COLUMN extent TEXT;
CREATE INDEX finding_rows_by_portal ON finding_rows (portal, state);

-- The check that ended a finding says how. Where that has been pruned, what is known of the resource now must do.
UPDATE finding_rows SET resolution = CASE
    WHEN category = 'change' THEN 'accepted'
    WHEN category = 'host' THEN CASE WHEN EXISTS (
        SELECT 1 FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key
        WHERE s.portal = finding_rows.portal AND e.host = finding_rows.host AND s.last_ok >= finding_rows.last_seen)
        THEN 'mended' ELSE 'withdrawn' END
    WHEN changed_in IN (SELECT run_id FROM run_rows) THEN coalesce((
        SELECT CASE WHEN count(c.document_id) > 0 THEN 'mended' WHEN count(*) > 0 THEN 'replaced' END
        FROM check_rows c WHERE c.run_id = finding_rows.changed_in AND c.resource_key = finding_rows.resource_key
            AND (c.member = finding_rows.member OR c.member IS NULL OR finding_rows.member IS NULL)), 'withdrawn')
    WHEN EXISTS (SELECT 1 FROM finding_rows other JOIN event_rows v ON v.finding_id = other.finding_id
        WHERE other.resource_key = finding_rows.resource_key AND other.category = 'broken'
            AND v.run_id = finding_rows.changed_in AND v.event = 'new') THEN 'replaced'
    WHEN EXISTS (SELECT 1 FROM state_rows s
        WHERE s.resource_key = finding_rows.resource_key AND s.last_ok >= finding_rows.last_seen) THEN 'mended'
    ELSE 'withdrawn' END
WHERE state = 'fixed';

UPDATE finding_rows SET old_document = (
    SELECT c.document_id FROM check_rows c JOIN run_rows r ON r.run_id = c.run_id
    WHERE c.resource_key = finding_rows.resource_key AND c.run_id < finding_rows.changed_in AND r.judged
        AND c.document_id IS NOT NULL
    ORDER BY c.run_id DESC, coalesce(c.member = finding_rows.member, FALSE) DESC LIMIT 1)
WHERE category = 'change' AND state <> 'fixed';

-- The last version of the member that had rows, which is its last good one unless that is empty.
ALTER TABLE baseline_rows ADD COLUMN with_rows BIGINT;
UPDATE baseline_rows SET with_rows = CASE
    WHEN (SELECT row_count FROM document_rows d WHERE d.document_id = baseline_rows.document_id) > 0 THEN document_id
    ELSE (SELECT c.document_id FROM check_rows c
        JOIN document_rows d ON d.document_id = c.document_id
        JOIN entry_rows e ON e.entry_key = c.entry_key
        WHERE c.resource_key = baseline_rows.resource_key AND d.row_count > 0 AND (baseline_rows.private OR NOT e.private)
            AND coalesce(c.member, '') = coalesce(baseline_rows.member, '')
        ORDER BY c.run_id DESC LIMIT 1) END
WHERE document_id IS NOT NULL;

CREATE OR REPLACE VIEW runs AS
SELECT run_id, portal, started_at, finished_at, status, kind, narrowed, note, listed, ok, broken, unknown, bytes, cause
FROM run_rows;

CREATE OR REPLACE VIEW findings AS
SELECT f.finding_id, f.portal, e.resource_id, f.member, e.dataset, e.dataset_url,
    coalesce(e.publisher, f.publisher) AS publisher, e.contact, f.private, e.name, e.url,
    coalesce(e.host, f.host) AS host, f.category, f.rule, f.severity, f.path, f.detail, f.fix, f.count, f.state,
    f.first_seen, f.opened_at, f.last_seen, f.fixed_at, f.times_opened, f.waiver, f.waived_until, f.resource_key,
    f.resolution
FROM finding_rows f
LEFT JOIN state_rows s ON s.resource_key = f.resource_key
LEFT JOIN entry_rows e ON e.entry_key = s.entry_key;

-- An event keeps how it ended, since its finding may be opened again.
ALTER TABLE event_rows ADD COLUMN resolution TEXT;
UPDATE event_rows SET resolution = f.resolution FROM finding_rows f
WHERE f.finding_id = event_rows.finding_id AND f.changed_in = event_rows.run_id AND event_rows.event = 'fixed';

CREATE OR REPLACE VIEW finding_events AS
SELECT run_id, finding_id, event, severity, happened_at, resolution FROM event_rows;
