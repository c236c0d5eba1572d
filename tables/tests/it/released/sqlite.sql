-- A dump of what jhound 0.1.0 made with `jhound load t.json --cast`. Only the path of the input has been changed.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "t" (
  "_id" INTEGER PRIMARY KEY,
  "_source" TEXT,
  "customer_id" INTEGER,
  "name" TEXT
);
INSERT INTO t VALUES(1,'t.json',12,'Ada');
INSERT INTO t VALUES(2,'t.json',13,'Bo');
CREATE TABLE IF NOT EXISTS "t__tags" (
  "_id" INTEGER PRIMARY KEY,
  "_source" TEXT,
  "_parent_id" INTEGER REFERENCES "t",
  "_index" INTEGER,
  "value" TEXT
);
INSERT INTO t__tags VALUES(1,'t.json',1,0,'x');
INSERT INTO t__tags VALUES(2,'t.json',1,1,'y');
CREATE TABLE IF NOT EXISTS "_jhound_tables" ("table_name" TEXT, "load_name" TEXT, "parent_table" TEXT, "path" TEXT, "made_by" TEXT);
INSERT INTO _jhound_tables VALUES('t','t',NULL,'','profile');
INSERT INTO _jhound_tables VALUES('t__tags','t','t','tags[]','profile');
CREATE TABLE IF NOT EXISTS "_jhound_columns" ("table_name" TEXT, "column_name" TEXT, "role" TEXT, "type" TEXT, "path_in_row" TEXT, "path" TEXT, "strings_as" TEXT);
INSERT INTO _jhound_columns VALUES('t','_id','id','integer',NULL,NULL,NULL);
INSERT INTO _jhound_columns VALUES('t','_source','source','text',NULL,NULL,NULL);
INSERT INTO _jhound_columns VALUES('t','customer_id','value','integer','customer_id','customer_id','number');
INSERT INTO _jhound_columns VALUES('t','name','value','text','name','name',NULL);
INSERT INTO _jhound_columns VALUES('t__tags','_id','id','integer',NULL,NULL,NULL);
INSERT INTO _jhound_columns VALUES('t__tags','_source','source','text',NULL,NULL,NULL);
INSERT INTO _jhound_columns VALUES('t__tags','_parent_id','parent_id','integer',NULL,NULL,NULL);
INSERT INTO _jhound_columns VALUES('t__tags','_index','index','integer',NULL,NULL,NULL);
INSERT INTO _jhound_columns VALUES('t__tags','value','value','text','','tags[]',NULL);
CREATE TABLE IF NOT EXISTS "_jhound_sources" ("load_name" TEXT, "source" TEXT);
INSERT INTO _jhound_sources VALUES('t','/data/t.json');
COMMIT;
