-- How many pages were joined into the document. Null where pages were not followed.
ALTER TABLE check_rows ADD COLUMN pages BIGINT;

CREATE OR REPLACE VIEW checks AS
SELECT c.run_id, e.portal, e.resource_id, c.member, e.dataset, e.dataset_title, e.dataset_url, e.publisher, e.contact,
    e.private, e.name, e.url, e.host, e.declared_format, e.guessed,
    CASE
        WHEN c.cause IN ('html', 'xml', 'csv', 'javascript', 'text', 'binary') THEN c.cause
        WHEN c.cause IS NULL OR c.cause IN ('error_body', 'bad_encoding', 'truncated', 'malformed', 'too_deep')
            THEN 'json'
    END AS actual_format,
    c.verdict, c.cause, c.detail, c.http_status, c.document_id, c.checked_at, c.content_type, c.redirect_count,
    c.redirects, c.download_bytes, c.elapsed_ms, c.file, c.resource_key, c.pages
FROM check_rows c
JOIN entry_rows e ON e.entry_key = c.entry_key
WHERE e.is_json;

-- A view may grow only at its end, so this one can no longer take all the columns of the other at its start.
CREATE OR REPLACE VIEW resources AS
SELECT c.run_id, c.portal, c.resource_id, c.member, c.dataset, c.dataset_title, c.dataset_url, c.publisher, c.contact,
    c.private, c.name, c.url, c.host, c.declared_format, c.guessed, c.actual_format, c.verdict, c.cause, c.detail,
    c.http_status, c.document_id, c.checked_at, c.content_type, c.redirect_count, c.redirects, c.download_bytes,
    c.elapsed_ms, c.file, c.resource_key,
    CASE WHEN c.verdict <> 'ok' THEN s.failing_since END AS failing_since,
    CASE WHEN c.verdict = 'ok' THEN c.checked_at ELSE s.last_ok END AS last_ok,
    s.changed_at, c.pages
FROM state_rows s
CROSS JOIN checks c
WHERE s.listed AND c.run_id = s.run_id AND c.resource_key = s.resource_key;
