-- A hash index takes a name of any length.
{sqlite} CREATE INDEX dataset_rows_by_name ON dataset_rows (dataset);
{postgres} CREATE INDEX dataset_rows_by_name ON dataset_rows USING hash (dataset);

-- A finding may be of a dataset, and of none of its resources.
CREATE OR REPLACE VIEW findings AS
SELECT f.finding_id, f.portal, e.resource_id, f.member, coalesce(e.dataset, f.dataset) AS dataset,
    CASE WHEN f.resource_key IS NOT NULL THEN e.dataset_url ELSE (SELECT max(d.url) FROM dataset_rows d
        WHERE d.dataset = f.dataset AND d.portal = f.portal) END AS dataset_url,
    coalesce(e.publisher, f.publisher) AS publisher,
    CASE WHEN f.resource_key IS NOT NULL THEN e.contact ELSE (SELECT max(d.contact) FROM dataset_rows d
        WHERE d.dataset = f.dataset AND d.portal = f.portal) END AS contact,
    f.private, e.name, e.url,
    coalesce(e.host, f.host) AS host, f.category, f.rule, f.severity, f.path, f.detail, f.fix, f.count, f.state,
    f.first_seen, f.opened_at, f.last_seen, f.fixed_at, f.times_opened, f.waiver, f.waived_until, f.resource_key,
    f.resolution,
{sqlite} julianday(f.fixed_at) - julianday(f.opened_at)
{postgres} CAST(extract(epoch FROM f.fixed_at - f.opened_at) AS DOUBLE PRECISION) / 86400
    AS days_open
FROM finding_rows f
LEFT JOIN state_rows s ON s.resource_key = f.resource_key
LEFT JOIN entry_rows e ON e.entry_key = s.entry_key;
