-- What the catalogue says of each dataset that it lists now. `content` is a hash of all that, its links included.
CREATE TABLE dataset_rows (
    dataset_key TEXT PRIMARY KEY,
    content TEXT NOT NULL,
    portal TEXT NOT NULL,
    -- The last run that listed it.
    run_id BIGINT NOT NULL,
    dataset_id TEXT NOT NULL,
    dataset TEXT NOT NULL,
    title TEXT,
    url TEXT,
    publisher TEXT,
    publisher_id TEXT,
    contact TEXT,
    licence TEXT,
    frequency TEXT,
    created TIMESTAMPTZ,
    modified TIMESTAMPTZ,
    tags TEXT NOT NULL,
    harvested_from TEXT,
    private BOOLEAN NOT NULL,
    resource_count BIGINT NOT NULL,
    json_count BIGINT NOT NULL
);
CREATE INDEX dataset_rows_by_portal ON dataset_rows (portal);

CREATE TABLE link_rows (
    dataset_key TEXT NOT NULL,
    position BIGINT NOT NULL,
    link_key TEXT NOT NULL,
    resource_id TEXT NOT NULL,
    name TEXT,
    url TEXT NOT NULL,
    host TEXT,
    declared_format TEXT,
    is_json BOOLEAN NOT NULL,
    created TIMESTAMPTZ,
    modified TIMESTAMPTZ,
    PRIMARY KEY (dataset_key, position)
) {clustered};
CREATE INDEX link_rows_by_key ON link_rows (link_key);

-- The resource that a link is checked as. It outlives the link's own row, which is written anew with its dataset.
CREATE TABLE link_resource_rows (
    link_key TEXT PRIMARY KEY,
    resource_key BIGINT NOT NULL
) {clustered};
CREATE INDEX link_resource_rows_by_resource ON link_resource_rows (resource_key);

-- Of any other resource only the link is checked, and that shows in `links` alone.
ALTER TABLE entry_rows ADD COLUMN is_json BOOLEAN NOT NULL DEFAULT TRUE;

CREATE OR REPLACE VIEW checks AS
SELECT c.run_id, e.portal, e.resource_id, c.member, e.dataset, e.dataset_title, e.dataset_url, e.publisher, e.contact,
    e.private, e.name, e.url, e.host, e.declared_format, e.guessed,
    CASE
        WHEN c.cause IN ('html', 'xml', 'csv', 'javascript', 'text', 'binary') THEN c.cause
        WHEN c.cause IS NULL OR c.cause IN ('error_body', 'bad_encoding', 'truncated', 'malformed', 'too_deep')
            THEN 'json'
    END AS actual_format,
    c.verdict, c.cause, c.detail, c.http_status, c.document_id, c.checked_at, c.content_type, c.redirect_count,
    c.redirects, c.download_bytes, c.elapsed_ms, c.file, c.resource_key
FROM check_rows c
JOIN entry_rows e ON e.entry_key = c.entry_key
WHERE e.is_json;

CREATE VIEW datasets AS
SELECT portal, dataset, title, publisher, contact, licence, frequency, created, modified, tags, harvested_from, private,
    resource_count, json_count, dataset_id, url
FROM dataset_rows;

-- A zip has the verdict of its first member that is of no use, if there is one.
CREATE VIEW links AS
SELECT d.portal, d.dataset, d.dataset_id, d.publisher, coalesce(e.resource_id, l.resource_id) AS resource_id, l.name,
    l.url, l.host, l.declared_format, l.is_json, l.created, l.modified, d.private OR coalesce(e.private, FALSE) AS private,
    c.verdict, c.cause, c.detail, c.http_status, c.checked_at, r.resource_key
FROM dataset_rows d
JOIN link_rows l ON l.dataset_key = d.dataset_key
LEFT JOIN link_resource_rows r ON r.link_key = l.link_key
LEFT JOIN state_rows s ON s.resource_key = r.resource_key AND s.listed
LEFT JOIN entry_rows e ON e.entry_key = s.entry_key
LEFT JOIN check_rows c ON c.run_id = s.run_id AND c.resource_key = s.resource_key AND c.part = (
    SELECT coalesce(min(p.part), 0) FROM check_rows p
    WHERE p.run_id = s.run_id AND p.resource_key = s.resource_key AND p.cause IS NOT NULL);
