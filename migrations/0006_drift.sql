-- The measures of the recent versions of a document, as JSON, under the latest that had rows.
CREATE TABLE trend_rows (
    resource_key BIGINT NOT NULL,
    document_id BIGINT NOT NULL,
    versions TEXT NOT NULL,
    PRIMARY KEY (resource_key, document_id)
);

-- The operator's own rules for a portal, as JSON, as its last audit gave them.
CREATE TABLE policy_rows (
    portal TEXT PRIMARY KEY,
    policy TEXT NOT NULL
) {clustered};

-- How a document stands to the schema that is expected of it, as JSON, until its run has been judged.
CREATE TABLE violation_rows (
    run_id BIGINT NOT NULL,
    resource_key BIGINT NOT NULL,
    member TEXT,
    violations TEXT NOT NULL
);
CREATE INDEX violation_rows_by_check ON violation_rows (run_id, resource_key);

-- When its data last changed, and as JSON the times of the latest changes that runs have seen.
ALTER TABLE state_rows ADD COLUMN changed_at TIMESTAMPTZ;
ALTER TABLE state_rows ADD COLUMN changes TEXT NOT NULL DEFAULT '[]';

-- Where earlier runs saw other bytes, the change came with the first good check after the last of those.
UPDATE state_rows SET changed_at = (
    SELECT min(later.checked_at) FROM check_rows later
    WHERE later.resource_key = state_rows.resource_key AND later.document_id IS NOT NULL AND later.run_id > (
        SELECT max(c.run_id) FROM check_rows c JOIN document_rows d ON d.document_id = c.document_id
        WHERE c.resource_key = state_rows.resource_key AND d.hash NOT IN (
            SELECT own.hash FROM baseline_rows b JOIN document_rows own ON own.document_id = b.document_id
            WHERE b.resource_key = state_rows.resource_key)));

CREATE OR REPLACE VIEW resources AS
SELECT c.*,
    CASE WHEN c.verdict <> 'ok' THEN s.failing_since END AS failing_since,
    CASE WHEN c.verdict = 'ok' THEN c.checked_at ELSE s.last_ok END AS last_ok,
    s.changed_at
FROM state_rows s
CROSS JOIN checks c
WHERE s.listed AND c.run_id = s.run_id AND c.resource_key = s.resource_key;

-- A finding of the operator's own check may be of a dataset, and of none of its resources.
ALTER TABLE finding_rows ADD COLUMN dataset TEXT;
ALTER TABLE finding_rows ADD COLUMN basis TEXT;

CREATE OR REPLACE VIEW findings AS
SELECT f.finding_id, f.portal, e.resource_id, f.member, coalesce(e.dataset, f.dataset) AS dataset, e.dataset_url,
    coalesce(e.publisher, f.publisher) AS publisher, e.contact, f.private, e.name, e.url,
    coalesce(e.host, f.host) AS host, f.category, f.rule, f.severity, f.path, f.detail, f.fix, f.count, f.state,
    f.first_seen, f.opened_at, f.last_seen, f.fixed_at, f.times_opened, f.waiver, f.waived_until, f.resource_key,
    f.resolution
FROM finding_rows f
LEFT JOIN state_rows s ON s.resource_key = f.resource_key
LEFT JOIN entry_rows e ON e.entry_key = s.entry_key;
