-- A publisher's short name and id. They are null in rows that are older than this.
ALTER TABLE entry_rows ADD COLUMN publisher_name TEXT;
ALTER TABLE entry_rows ADD COLUMN publisher_id TEXT;

-- The organizations that have answered to a publisher as the user typed it, so that it is followed under a new name.
CREATE TABLE publisher_rows (
    fingerprint TEXT PRIMARY KEY,
    portal TEXT NOT NULL,
    typed TEXT NOT NULL,
    publisher_id TEXT NOT NULL
);

-- The portal that an address last led to, by which it is known while it is down.
CREATE TABLE address_rows (
    fingerprint TEXT PRIMARY KEY,
    portal TEXT NOT NULL
);

-- The portals that a command has dealt with, for as long as it has not come to its end.
CREATE TABLE round_rows (
    command TEXT NOT NULL,
    target TEXT NOT NULL,
    run_id BIGINT NOT NULL,
    PRIMARY KEY (command, target)
) {clustered};

-- How often a crawl has begun to profile some content, and has neither stored it nor stopped in good order.
CREATE TABLE suspect_rows (
    content TEXT PRIMARY KEY,
    deaths BIGINT NOT NULL
);

-- The last run that was not kept from asking for the resource by a robots.txt.
ALTER TABLE state_rows ADD COLUMN asked_in BIGINT;
UPDATE state_rows SET asked_in = run_id;
