INSERT INTO run_rows (portal, kind, status, started_at, finished_at, settings, narrowed, sees_private, listed_whole, note, judged, listed, ok, broken, unknown, bytes) VALUES
    ('https://data.example.org', 'crawl', 'complete', '2026-01-05T06:00:00Z', '2026-01-05T06:00:00Z', '', FALSE, FALSE, TRUE, NULL, TRUE, 2, 1, 1, 0, 21),
    ('https://data.example.org', 'crawl', 'complete', '2026-01-05T06:00:00Z', '2026-01-05T06:00:00Z', '', FALSE, FALSE, TRUE, NULL, TRUE, 2, 1, 1, 0, 10);

INSERT INTO resource_rows (fingerprint) VALUES
    ('5857fdf92d664d239a21dca4aca8dcbc'),
    ('e7da030e3a1e0887d36acfa8d368cdb5');

INSERT INTO entry_rows (fingerprint, portal, resource_id, name, url, fallback_url, host, declared_format, guessed, dataset, dataset_title, dataset_url, publisher, contact, private) VALUES
    ('72183f234433e636b49d16a2bec7518f', 'https://data.example.org', 'b', NULL, 'https://b.example/b.json', NULL, 'b.example', 'JSON', FALSE, 'about-b', NULL, NULL, 'Parks', NULL, FALSE),
    ('7c7b16fd7fbf40c7e9c6d090602fb305', 'https://data.example.org', 'a', NULL, 'https://a.example/a.json', NULL, 'a.example', 'JSON', FALSE, 'about-a', NULL, NULL, 'Parks', NULL, FALSE);

INSERT INTO check_rows (run_id, resource_key, part, entry_key, member, verdict, cause, detail, document_id, checked_at, http_status, content_type, redirect_count, redirects, download_bytes, elapsed_ms, file) VALUES
    (1, 1, 0, 2, NULL, 'ok', NULL, NULL, 1, '2026-01-05T06:00:00Z', 200, NULL, 0, NULL, 21, 0, NULL),
    (1, 2, 0, 1, NULL, 'broken', 'not_found', 'it is not_found', NULL, '2026-01-05T06:00:00Z', NULL, NULL, 0, NULL, NULL, 0, NULL),
    (2, 1, 0, 2, NULL, 'ok', NULL, NULL, 2, '2026-01-05T06:00:00Z', 200, NULL, 0, NULL, 10, 0, NULL),
    (2, 2, 0, 1, NULL, 'broken', 'not_found', 'it is not_found', NULL, '2026-01-05T06:00:00Z', NULL, NULL, 0, NULL, NULL, 0, NULL);

INSERT INTO state_rows (resource_key, portal, run_id, entry_key, listed, failing_since, last_ok, known, unknown_runs) VALUES
    (1, 'https://data.example.org', 2, 2, TRUE, NULL, '2026-01-05T06:00:00Z', TRUE, 0),
    (2, 'https://data.example.org', 2, 1, TRUE, '2026-01-05T06:00:00Z', NULL, TRUE, 0);

INSERT INTO validator_rows (resource_key, entry_key, etag, last_modified, content_type, download_bytes, hash, content) VALUES
    (1, 2, '"v1"', NULL, NULL, 10, '61e2f984e6c87d8a9df0e271b9fcf28af6852a6e08e76dc4d447c7fb8d9fd3f9', 'a0046e5ff30cf853b3ab10c880d8e812');

INSERT INTO part_rows (content, part, member, cause, detail, document_id) VALUES
    ('a0046e5ff30cf853b3ab10c880d8e812', 0, NULL, NULL, NULL, 2),
    ('bedad304ecabbcd68c08feb637b72596', 0, NULL, NULL, NULL, 1);

INSERT INTO document_rows (fingerprint, hash, analyzer_version, shaping, bytes, layout, encoding, kind, rows_path, row_count, record_count, malformed_lines, deviations, tree_level, bulk_level, value_count, object_count, array_count, string_count, number_count, boolean_count, null_count, numeric_strings, boolean_strings, empty_strings, duplicate_keys, required_fields, optional_fields, required_properties, optional_properties, geojson, field_count, max_paths_met, max_depth_met) VALUES
    ('bedad304ecabbcd68c08feb637b72596', '43330294f132bd651d3aa4ccf54c643c563ca9f10766cd5d21a6706016d2ab8f', 1, 'dd15928d', 21, 'document', 'UTF-8', 'table', NULL, 1, 1, 0, NULL, 0, 0, 2, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 'none', 2, FALSE, FALSE),
    ('a0046e5ff30cf853b3ab10c880d8e812', '61e2f984e6c87d8a9df0e271b9fcf28af6852a6e08e76dc4d447c7fb8d9fd3f9', 1, 'dd15928d', 10, 'document', 'UTF-8', 'table', NULL, 1, 1, 0, NULL, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 'none', 1, FALSE, FALSE);

INSERT INTO profile_rows (document_id, findings, profile) VALUES
    (1, '[]', '{"bytes":21,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[2],"value_count":2,"object_count":0,"array_count":0,"string_count":1,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":2,"optional_fields":0,"required_properties":2,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"id","name":"id","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":1,"min":1,"max":1,"spread":{"mean":1.0,"quartiles":[1.0,1.0,1.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"1","count":1}]},{"path":"name","name":"name","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":1,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":1,"max":1,"total":1}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"string","value":"x","count":1}]}]}'),
    (2, '[]', '{"bytes":10,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[1],"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":1,"optional_fields":0,"required_properties":1,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"id","name":"id","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":1,"min":2,"max":2,"spread":{"mean":2.0,"quartiles":[2.0,2.0,2.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"2","count":1}]}]}');

INSERT INTO field_rows (document_id, position, positional, path, name, last_key, present, absent, present_rows, absent_rows, value_count, object_count, array_count, string_count, number_count, boolean_count, null_count, numeric_strings, boolean_strings, empty_strings, required, mixed, integers, decimals, min, max, distinct_count) VALUES
    (1, 0, FALSE, 'id', 'id', 'id', 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, TRUE, FALSE, 1, 0, 1.0, 1.0, 1),
    (1, 1, FALSE, 'name', 'name', 'name', 1, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, TRUE, FALSE, 0, 0, NULL, NULL, 1),
    (2, 0, FALSE, 'id', 'id', 'id', 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, TRUE, FALSE, 1, 0, 2.0, 2.0, 1);

INSERT INTO level_rows (document_id, level, value_count) VALUES
    (1, 0, 2),
    (2, 0, 1);

INSERT INTO family_rows (family_id, fields) VALUES
    ('f79fe17e', '["id","name"]'),
    ('f4ea2e70', '["id"]');

INSERT INTO family_member_rows (document_id, family_id, fields) VALUES
    (1, 'f79fe17e', '["id","name"]'),
    (2, 'f4ea2e70', '["id"]');

INSERT INTO baseline_rows (resource_key, part, member, document_id) VALUES
    (1, 0, NULL, 2);

INSERT INTO finding_rows (portal, resource_key, member, host, publisher, private, category, rule, severity, path, detail, fix, count, state, changed_in, first_seen, opened_at, last_seen, fixed_at, times_opened, runs_down, waiver, waived_until) VALUES
    ('https://data.example.org', 2, NULL, NULL, NULL, FALSE, 'broken', 'not_found', 'error', NULL, 'it is not_found', 'Link to where the file is now, or remove the resource.', 1, 'open', 1, '2026-01-05T06:00:00Z', '2026-01-05T06:00:00Z', '2026-01-05T06:00:00Z', NULL, 1, 0, NULL, NULL),
    ('https://data.example.org', 1, NULL, NULL, NULL, FALSE, 'change', 'field_removed', 'error', 'name', 'name (string) is gone', 'Restore the old shape, or tell the readers of this data and publish the new shape beside it.', 1, 'new', 2, '2026-01-05T06:00:00Z', '2026-01-05T06:00:00Z', '2026-01-05T06:00:00Z', NULL, 1, 0, NULL, NULL);

INSERT INTO event_rows (run_id, finding_id, event, severity, happened_at) VALUES
    (1, 1, 'new', 'error', '2026-01-05T06:00:00Z'),
    (2, 2, 'new', 'error', '2026-01-05T06:00:00Z');

INSERT INTO change_rows (run_id, resource_key, member, change, path, old_value, new_value, breaking) VALUES
    (2, 1, NULL, 'field_removed', 'name', 'string', NULL, TRUE);
