-- These hold JSON that is compressed with zstd, or plain where it is older than this. SQLite takes bytes in any column.
{postgres} ALTER TABLE profile_rows ALTER COLUMN profile TYPE BYTEA USING convert_to(profile, 'UTF8'), ALTER COLUMN findings TYPE BYTEA USING convert_to(findings, 'UTF8');
{postgres} ALTER TABLE trend_rows ALTER COLUMN versions TYPE BYTEA USING convert_to(versions, 'UTF8');

-- A list of paths. The versions of a feed have the same one, and so do the files of a series.
CREATE TABLE shape_rows (
    shape_key {serial},
    fingerprint TEXT NOT NULL UNIQUE
);

CREATE TABLE path_rows (
    shape_key BIGINT NOT NULL,
    position BIGINT NOT NULL,
    path TEXT NOT NULL,
    name TEXT,
    last_key TEXT,
    PRIMARY KEY (shape_key, position)
) {clustered};

-- Each document that is here already keeps a list of its own, under a key that no new list will get.
ALTER TABLE document_rows ADD COLUMN shape_key BIGINT;
UPDATE document_rows SET shape_key = -document_id;
CREATE INDEX document_rows_by_shape ON document_rows (shape_key);
INSERT INTO path_rows SELECT -document_id, position, path, name, last_key FROM field_rows;

CREATE OR REPLACE VIEW fields AS
SELECT f.document_id, f.position, p.path, p.name, p.last_key, f.present, f.absent, f.present_rows, f.absent_rows,
    f.value_count, f.object_count, f.array_count, f.string_count, f.number_count, f.boolean_count, f.null_count,
    f.numeric_strings, f.boolean_strings, f.empty_strings, f.required, f.mixed, f.integers, f.decimals, f.min, f.max,
    f.distinct_count
FROM field_rows f
JOIN document_rows d ON d.document_id = f.document_id
JOIN path_rows p ON p.shape_key = d.shape_key AND p.position = f.position
WHERE NOT f.positional;

CREATE OR REPLACE VIEW positional_fields AS
SELECT f.document_id, f.position, p.path, p.name, p.last_key, f.present, f.absent, f.present_rows, f.absent_rows,
    f.value_count, f.object_count, f.array_count, f.string_count, f.number_count, f.boolean_count, f.null_count,
    f.numeric_strings, f.boolean_strings, f.empty_strings, f.required, f.mixed, f.integers, f.decimals, f.min, f.max,
    f.distinct_count
FROM field_rows f
JOIN document_rows d ON d.document_id = f.document_id
JOIN path_rows p ON p.shape_key = d.shape_key AND p.position = f.position
WHERE f.positional;

ALTER TABLE field_rows DROP COLUMN path;
ALTER TABLE field_rows DROP COLUMN name;
ALTER TABLE field_rows DROP COLUMN last_key;
