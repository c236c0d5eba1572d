-- A dump of what jhound 0.1.0 made with `jhound load t.json --cast`. Only the path of the input has been changed.
CREATE TABLE public._jhound_columns (
    table_name text,
    column_name text,
    role text,
    type text,
    path_in_row text,
    path text,
    strings_as text
);
CREATE TABLE public._jhound_sources (
    load_name text,
    source text
);
CREATE TABLE public._jhound_tables (
    table_name text,
    load_name text,
    parent_table text,
    path text,
    made_by text
);
CREATE TABLE public.t (
    _id bigint NOT NULL,
    _source text,
    customer_id bigint,
    name text
);
CREATE TABLE public.t__tags (
    _id bigint NOT NULL,
    _source text,
    _parent_id bigint,
    _index bigint,
    value text
);
INSERT INTO public._jhound_columns VALUES ('t', '_id', 'id', 'integer', NULL, NULL, NULL);
INSERT INTO public._jhound_columns VALUES ('t', '_source', 'source', 'text', NULL, NULL, NULL);
INSERT INTO public._jhound_columns VALUES ('t', 'customer_id', 'value', 'integer', 'customer_id', 'customer_id', 'number');
INSERT INTO public._jhound_columns VALUES ('t', 'name', 'value', 'text', 'name', 'name', NULL);
INSERT INTO public._jhound_columns VALUES ('t__tags', '_id', 'id', 'integer', NULL, NULL, NULL);
INSERT INTO public._jhound_columns VALUES ('t__tags', '_source', 'source', 'text', NULL, NULL, NULL);
INSERT INTO public._jhound_columns VALUES ('t__tags', '_parent_id', 'parent_id', 'integer', NULL, NULL, NULL);
INSERT INTO public._jhound_columns VALUES ('t__tags', '_index', 'index', 'integer', NULL, NULL, NULL);
INSERT INTO public._jhound_columns VALUES ('t__tags', 'value', 'value', 'text', '', 'tags[]', NULL);
INSERT INTO public._jhound_sources VALUES ('t', '/data/t.json');
INSERT INTO public._jhound_tables VALUES ('t', 't', NULL, '', 'profile');
INSERT INTO public._jhound_tables VALUES ('t__tags', 't', 't', 'tags[]', 'profile');
INSERT INTO public.t VALUES (1, 't.json', 12, 'Ada');
INSERT INTO public.t VALUES (2, 't.json', 13, 'Bo');
INSERT INTO public.t__tags VALUES (1, 't.json', 1, 0, 'x');
INSERT INTO public.t__tags VALUES (2, 't.json', 1, 1, 'y');
ALTER TABLE ONLY public.t__tags
    ADD CONSTRAINT t__tags_pkey PRIMARY KEY (_id);
ALTER TABLE ONLY public.t
    ADD CONSTRAINT t_pkey PRIMARY KEY (_id);
