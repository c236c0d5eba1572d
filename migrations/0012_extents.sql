-- When and where the data lies. The moments are in UTC and of one width, so they compare as text.
ALTER TABLE field_rows ADD COLUMN earliest TEXT;
ALTER TABLE field_rows ADD COLUMN latest TEXT;
ALTER TABLE document_rows ADD COLUMN west DOUBLE PRECISION;
ALTER TABLE document_rows ADD COLUMN south DOUBLE PRECISION;
ALTER TABLE document_rows ADD COLUMN east DOUBLE PRECISION;
ALTER TABLE document_rows ADD COLUMN north DOUBLE PRECISION;

CREATE OR REPLACE VIEW documents AS
SELECT document_id, hash, analyzer_version, bytes, layout, encoding, kind, rows_path, row_count, record_count,
    malformed_lines, deviations, tree_level, bulk_level, value_count, object_count, array_count, string_count,
    number_count, boolean_count, null_count, numeric_strings, boolean_strings, empty_strings, duplicate_keys,
    required_fields, optional_fields, required_properties, optional_properties, geojson, field_count, max_paths_met,
    max_depth_met, west, south, east, north
FROM document_rows;

CREATE OR REPLACE VIEW fields AS
SELECT f.document_id, f.position, p.path, p.name, p.last_key, f.present, f.absent, f.present_rows, f.absent_rows,
    f.value_count, f.object_count, f.array_count, f.string_count, f.number_count, f.boolean_count, f.null_count,
    f.numeric_strings, f.boolean_strings, f.empty_strings, f.required, f.mixed, f.integers, f.decimals, f.min, f.max,
    f.distinct_count, f.earliest, f.latest
FROM field_rows f
JOIN document_rows d ON d.document_id = f.document_id
JOIN path_rows p ON p.shape_key = d.shape_key AND p.position = f.position
WHERE NOT f.positional;

CREATE OR REPLACE VIEW positional_fields AS
SELECT f.document_id, f.position, p.path, p.name, p.last_key, f.present, f.absent, f.present_rows, f.absent_rows,
    f.value_count, f.object_count, f.array_count, f.string_count, f.number_count, f.boolean_count, f.null_count,
    f.numeric_strings, f.boolean_strings, f.empty_strings, f.required, f.mixed, f.integers, f.decimals, f.min, f.max,
    f.distinct_count, f.earliest, f.latest
FROM field_rows f
JOIN document_rows d ON d.document_id = f.document_id
JOIN path_rows p ON p.shape_key = d.shape_key AND p.position = f.position
WHERE f.positional;
