-- One text for SQLite and PostgreSQL. The two words in braces are filled in for each: see src/lib.rs.
-- The tables are private and may change. The views are public and may only grow.
-- Text from portals may run to kilobytes, which PostgreSQL cannot index, so such rows are found by a fingerprint.

CREATE TABLE run_rows (
    run_id {serial},
    portal TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    finished_at TIMESTAMPTZ,
    settings TEXT NOT NULL,
    narrowed BOOLEAN NOT NULL,
    -- Names the publishers, where a narrowed run asks for everything of theirs.
    publishers TEXT,
    sees_private BOOLEAN NOT NULL,
    -- Null until the listing has ended.
    listed_whole BOOLEAN,
    note TEXT,
    -- Findings and changes were drawn from it. That is never so of a run that was given up.
    judged BOOLEAN NOT NULL DEFAULT FALSE,
    listed BIGINT,
    ok BIGINT,
    broken BIGINT,
    unknown BIGINT,
    bytes BIGINT
);
CREATE INDEX run_rows_by_portal ON run_rows (portal, run_id);

CREATE TABLE worker_rows (
    worker_id TEXT PRIMARY KEY,
    run_id BIGINT,
    machine TEXT NOT NULL,
    pid BIGINT NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    seen_at TIMESTAMPTZ NOT NULL
);

-- A resource of a portal, over all runs.
CREATE TABLE resource_rows (
    resource_key {serial},
    fingerprint TEXT NOT NULL UNIQUE
);

-- What a catalogue says of a resource. Runs share a row for as long as it says the same.
CREATE TABLE entry_rows (
    entry_key {serial},
    fingerprint TEXT NOT NULL UNIQUE,
    portal TEXT NOT NULL,
    resource_id TEXT NOT NULL,
    name TEXT,
    url TEXT NOT NULL,
    fallback_url TEXT,
    host TEXT,
    declared_format TEXT,
    guessed BOOLEAN NOT NULL,
    dataset TEXT NOT NULL,
    dataset_title TEXT,
    dataset_url TEXT,
    publisher TEXT,
    contact TEXT,
    private BOOLEAN NOT NULL
);

-- The work of a run that has not ended.
CREATE TABLE listed_rows (
    run_id BIGINT NOT NULL,
    resource_key BIGINT NOT NULL,
    entry_key BIGINT NOT NULL,
    tries BIGINT NOT NULL DEFAULT 0,
    done BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (run_id, resource_key)
) {clustered};

CREATE TABLE check_rows (
    run_id BIGINT NOT NULL,
    resource_key BIGINT NOT NULL,
    part BIGINT NOT NULL,
    entry_key BIGINT NOT NULL,
    member TEXT,
    verdict TEXT NOT NULL,
    cause TEXT,
    detail TEXT,
    document_id BIGINT,
    checked_at TIMESTAMPTZ NOT NULL,
    http_status BIGINT,
    content_type TEXT,
    redirect_count BIGINT NOT NULL,
    redirects TEXT,
    download_bytes BIGINT,
    elapsed_ms BIGINT NOT NULL,
    file TEXT,
    PRIMARY KEY (run_id, resource_key, part)
) {clustered};
CREATE INDEX check_rows_by_resource ON check_rows (resource_key, run_id);

-- Where each resource stands now. It outlives the runs that it was drawn from.
CREATE TABLE state_rows (
    resource_key BIGINT PRIMARY KEY,
    portal TEXT NOT NULL,
    run_id BIGINT NOT NULL,
    entry_key BIGINT NOT NULL,
    listed BOOLEAN NOT NULL,
    failing_since TIMESTAMPTZ,
    last_ok TIMESTAMPTZ,
    -- A judged run has seen it since it was last removed.
    known BOOLEAN NOT NULL DEFAULT FALSE,
    unknown_runs BIGINT NOT NULL DEFAULT 0
) {clustered};

-- The last download of a resource, by which the next may be spared.
CREATE TABLE validator_rows (
    resource_key BIGINT PRIMARY KEY,
    entry_key BIGINT NOT NULL,
    etag TEXT,
    last_modified TEXT,
    content_type TEXT,
    download_bytes BIGINT,
    hash TEXT NOT NULL,
    content TEXT NOT NULL
) {clustered};

-- What a download held: one part, or one for each JSON member of a zip.
CREATE TABLE part_rows (
    content TEXT NOT NULL,
    part BIGINT NOT NULL,
    member TEXT,
    cause TEXT,
    detail TEXT,
    document_id BIGINT,
    PRIMARY KEY (content, part)
) {clustered};

CREATE TABLE document_rows (
    document_id {serial},
    fingerprint TEXT NOT NULL UNIQUE,
    hash TEXT NOT NULL,
    analyzer_version BIGINT NOT NULL,
    -- The options that decide which paths there are. Profiles are compared only where these are equal.
    shaping TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    layout TEXT NOT NULL,
    encoding TEXT NOT NULL,
    kind TEXT NOT NULL,
    rows_path TEXT,
    row_count BIGINT NOT NULL,
    record_count BIGINT NOT NULL,
    malformed_lines BIGINT NOT NULL,
    deviations TEXT,
    tree_level BIGINT NOT NULL,
    bulk_level BIGINT NOT NULL,
    value_count BIGINT NOT NULL,
    object_count BIGINT NOT NULL,
    array_count BIGINT NOT NULL,
    string_count BIGINT NOT NULL,
    number_count BIGINT NOT NULL,
    boolean_count BIGINT NOT NULL,
    null_count BIGINT NOT NULL,
    numeric_strings BIGINT NOT NULL,
    boolean_strings BIGINT NOT NULL,
    empty_strings BIGINT NOT NULL,
    duplicate_keys BIGINT NOT NULL,
    required_fields BIGINT NOT NULL,
    optional_fields BIGINT NOT NULL,
    required_properties BIGINT NOT NULL,
    optional_properties BIGINT NOT NULL,
    geojson TEXT NOT NULL,
    field_count BIGINT NOT NULL,
    max_paths_met BOOLEAN NOT NULL,
    max_depth_met BOOLEAN NOT NULL
);

-- JSON. The findings are in the profile too, and stand first so that they can be read without it.
CREATE TABLE profile_rows (
    document_id BIGINT PRIMARY KEY,
    findings TEXT NOT NULL,
    profile TEXT NOT NULL
);

CREATE TABLE field_rows (
    document_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    -- A column of rows that are arrays read by position.
    positional BOOLEAN NOT NULL,
    path TEXT NOT NULL,
    name TEXT,
    last_key TEXT,
    present BIGINT NOT NULL,
    absent BIGINT NOT NULL,
    present_rows BIGINT,
    absent_rows BIGINT,
    value_count BIGINT NOT NULL,
    object_count BIGINT NOT NULL,
    array_count BIGINT NOT NULL,
    string_count BIGINT NOT NULL,
    number_count BIGINT NOT NULL,
    boolean_count BIGINT NOT NULL,
    null_count BIGINT NOT NULL,
    numeric_strings BIGINT NOT NULL,
    boolean_strings BIGINT NOT NULL,
    empty_strings BIGINT NOT NULL,
    required BOOLEAN NOT NULL,
    mixed BOOLEAN NOT NULL,
    integers BIGINT NOT NULL,
    decimals BIGINT NOT NULL,
    min DOUBLE PRECISION,
    max DOUBLE PRECISION,
    distinct_count BIGINT,
    PRIMARY KEY (document_id, position)
) {clustered};

CREATE TABLE level_rows (
    document_id BIGINT NOT NULL,
    level BIGINT NOT NULL,
    value_count BIGINT NOT NULL,
    PRIMARY KEY (document_id, level)
) {clustered};

-- The id is a hash of the founding fields, which are a JSON array, so it is the same in any database.
CREATE TABLE family_rows (
    family_id TEXT PRIMARY KEY,
    fields TEXT NOT NULL
);

CREATE TABLE family_member_rows (
    document_id BIGINT PRIMARY KEY,
    family_id TEXT NOT NULL,
    fields TEXT NOT NULL
);
CREATE INDEX family_member_rows_by_family ON family_member_rows (family_id);

-- The last good version of each member of a resource. There may have been none yet.
CREATE TABLE baseline_rows (
    resource_key BIGINT NOT NULL,
    part BIGINT NOT NULL,
    member TEXT,
    document_id BIGINT,
    private BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (resource_key, part)
) {clustered};

CREATE TABLE finding_rows (
    finding_id {serial},
    portal TEXT NOT NULL,
    -- A finding is of a resource, or else of a host.
    resource_key BIGINT,
    member TEXT,
    host TEXT,
    publisher TEXT,
    private BOOLEAN NOT NULL,
    category TEXT NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    path TEXT,
    detail TEXT NOT NULL,
    fix TEXT NOT NULL,
    count BIGINT NOT NULL,
    state TEXT NOT NULL,
    -- The run in which it last became new or fixed.
    changed_in BIGINT NOT NULL,
    first_seen TIMESTAMPTZ NOT NULL,
    opened_at TIMESTAMPTZ NOT NULL,
    last_seen TIMESTAMPTZ NOT NULL,
    fixed_at TIMESTAMPTZ,
    times_opened BIGINT NOT NULL,
    -- Judged runs in a row that found a host down.
    runs_down BIGINT NOT NULL,
    waiver TEXT,
    waived_until TIMESTAMPTZ
);
CREATE INDEX finding_rows_by_resource ON finding_rows (resource_key);
CREATE INDEX finding_rows_by_change ON finding_rows (changed_in);

-- Never pruned, so it names runs that may be gone.
CREATE TABLE event_rows (
    run_id BIGINT NOT NULL,
    finding_id BIGINT NOT NULL,
    event TEXT NOT NULL,
    severity TEXT NOT NULL,
    happened_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (run_id, finding_id)
) {clustered};

CREATE TABLE change_rows (
    change_id {serial},
    run_id BIGINT NOT NULL,
    resource_key BIGINT NOT NULL,
    member TEXT,
    change TEXT NOT NULL,
    path TEXT,
    old_value TEXT,
    new_value TEXT,
    breaking BOOLEAN NOT NULL,
    -- The old or the new version was private, whatever its resource has become.
    private BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX change_rows_by_run ON change_rows (run_id);

CREATE VIEW runs AS
SELECT run_id, portal, started_at, finished_at, status, kind, narrowed, note, listed, ok, broken, unknown, bytes
FROM run_rows;

CREATE VIEW checks AS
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
JOIN entry_rows e ON e.entry_key = c.entry_key;

CREATE VIEW resources AS
SELECT c.*,
    CASE WHEN c.verdict <> 'ok' THEN s.failing_since END AS failing_since,
    CASE WHEN c.verdict = 'ok' THEN c.checked_at ELSE s.last_ok END AS last_ok
FROM state_rows s
CROSS JOIN checks c
WHERE s.listed AND c.run_id = s.run_id AND c.resource_key = s.resource_key;

CREATE VIEW documents AS
SELECT document_id, hash, analyzer_version, bytes, layout, encoding, kind, rows_path, row_count, record_count,
    malformed_lines, deviations, tree_level, bulk_level, value_count, object_count, array_count, string_count,
    number_count, boolean_count, null_count, numeric_strings, boolean_strings, empty_strings, duplicate_keys,
    required_fields, optional_fields, required_properties, optional_properties, geojson, field_count, max_paths_met,
    max_depth_met
FROM document_rows;

CREATE VIEW fields AS
SELECT document_id, position, path, name, last_key, present, absent, present_rows, absent_rows, value_count,
    object_count, array_count, string_count, number_count, boolean_count, null_count, numeric_strings,
    boolean_strings, empty_strings, required, mixed, integers, decimals, min, max, distinct_count
FROM field_rows
WHERE NOT positional;

CREATE VIEW positional_fields AS
SELECT document_id, position, path, name, last_key, present, absent, present_rows, absent_rows, value_count,
    object_count, array_count, string_count, number_count, boolean_count, null_count, numeric_strings,
    boolean_strings, empty_strings, required, mixed, integers, decimals, min, max, distinct_count
FROM field_rows
WHERE positional;

CREATE VIEW levels AS
SELECT document_id, level, value_count FROM level_rows;

CREATE VIEW families AS
SELECT document_id, family_id FROM family_member_rows;

CREATE VIEW findings AS
SELECT f.finding_id, f.portal, e.resource_id, f.member, e.dataset, e.dataset_url,
    coalesce(e.publisher, f.publisher) AS publisher, e.contact, f.private, e.name, e.url,
    coalesce(e.host, f.host) AS host, f.category, f.rule, f.severity, f.path, f.detail, f.fix, f.count, f.state,
    f.first_seen, f.opened_at, f.last_seen, f.fixed_at, f.times_opened, f.waiver, f.waived_until, f.resource_key
FROM finding_rows f
LEFT JOIN state_rows s ON s.resource_key = f.resource_key
LEFT JOIN entry_rows e ON e.entry_key = s.entry_key;

CREATE VIEW finding_events AS
SELECT run_id, finding_id, event, severity, happened_at FROM event_rows;

CREATE VIEW changes AS
SELECT c.change_id, c.run_id, e.portal, e.resource_id, c.member, e.dataset, e.dataset_url, e.publisher,
    c.private OR e.private AS private, e.name, e.url, c.change, c.path, c.old_value, c.new_value, c.breaking, c.resource_key
FROM change_rows c
JOIN state_rows s ON s.resource_key = c.resource_key
JOIN entry_rows e ON e.entry_key = s.entry_key;
