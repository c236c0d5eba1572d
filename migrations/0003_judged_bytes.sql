-- The bytes that a resource held when it was last judged, and the version of the analyzer that first judged them.
-- A fault that only a later analyzer finds in those bytes is nothing that the publisher has just done.
ALTER TABLE state_rows ADD COLUMN judged_hash TEXT;
ALTER TABLE state_rows ADD COLUMN judged_by BIGINT;

UPDATE state_rows SET judged_hash = v.hash, judged_by = 4
FROM validator_rows v
WHERE v.resource_key = state_rows.resource_key AND state_rows.run_id IN (SELECT run_id FROM run_rows WHERE judged);
