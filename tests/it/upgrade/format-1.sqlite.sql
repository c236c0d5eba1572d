PRAGMA journal_mode = WAL;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE jhound_migrations (
    version BIGINT PRIMARY KEY,
    description TEXT NOT NULL,
    installed_on TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    success BOOLEAN NOT NULL,
    checksum BLOB NOT NULL,
    execution_time BIGINT NOT NULL
);
INSERT INTO jhound_migrations VALUES(1,'schema','2027-01-04 13:13:51',1,X'73f6bcb0f1de9048c35cb09bc971bbe34bda3b758e4231934d805198b8c173d519c0c8acc9dec70194846bcbc88e83c5',6481137);
CREATE TABLE run_rows (
    run_id INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO run_rows VALUES(1,'http://127.0.0.1:81','crawl','complete','2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','{"analyzer":4,"home":"http://127.0.0.1:81","signed":false,"selection":{"query":null,"publishers":[],"datasets":[],"limit":null},"http":{"per_host":4,"rate":0.0,"timeout":{"secs":30,"nanos":0},"retries":0,"max_size":4294967296,"user_agent":"jhound/0.1.0 (open-data profiler)","certificates":[],"ignore_robots":false},"profile":{"read":{"encoding":null,"lines":false,"max_size":4294967296,"values":true},"maps":true,"max_paths":10000,"max_depth":32,"sample":10000,"rows":null},"keep":null,"allow_private":false}',0,NULL,0,1,NULL,1,21,17,4,0,1222);
INSERT INTO run_rows VALUES(2,'http://127.0.0.1:81','crawl','complete','2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','{"analyzer":4,"home":"http://127.0.0.1:81","signed":false,"selection":{"query":null,"publishers":[],"datasets":[],"limit":null},"http":{"per_host":4,"rate":0.0,"timeout":{"secs":30,"nanos":0},"retries":0,"max_size":4294967296,"user_agent":"jhound/0.1.0 (open-data profiler)","certificates":[],"ignore_robots":false},"profile":{"read":{"encoding":null,"lines":false,"max_size":4294967296,"values":true},"maps":true,"max_paths":10000,"max_depth":32,"sample":10000,"rows":null},"keep":null,"allow_private":false}',0,NULL,0,1,NULL,1,20,15,4,1,1084);
INSERT INTO run_rows VALUES(3,'http://127.0.0.1:81','crawl','complete','2027-01-04T13:13:51Z','2027-01-04T13:13:52Z','{"analyzer":4,"home":"http://127.0.0.1:81","signed":false,"selection":{"query":null,"publishers":[],"datasets":[],"limit":null},"http":{"per_host":4,"rate":0.0,"timeout":{"secs":30,"nanos":0},"retries":0,"max_size":4294967296,"user_agent":"jhound/0.1.0 (open-data profiler)","certificates":[],"ignore_robots":false},"profile":{"read":{"encoding":null,"lines":false,"max_size":4294967296,"values":true},"maps":true,"max_paths":10000,"max_depth":32,"sample":10000,"rows":null},"keep":null,"allow_private":false}',0,NULL,0,1,NULL,1,20,15,4,1,1084);
INSERT INTO run_rows VALUES(4,'http://127.0.0.1:81','crawl','complete','2027-01-04T13:13:52Z','2027-01-04T13:13:52Z','{"analyzer":4,"home":"http://127.0.0.1:81","signed":false,"selection":{"query":null,"publishers":[],"datasets":[],"limit":null},"http":{"per_host":4,"rate":0.0,"timeout":{"secs":30,"nanos":0},"retries":0,"max_size":4294967296,"user_agent":"jhound/0.1.0 (open-data profiler)","certificates":[],"ignore_robots":false},"profile":{"read":{"encoding":null,"lines":false,"max_size":4294967296,"values":true},"maps":true,"max_paths":10000,"max_depth":32,"sample":10000,"rows":null},"keep":null,"allow_private":false}',0,NULL,0,1,NULL,1,20,15,4,1,989);
CREATE TABLE worker_rows (
    worker_id TEXT PRIMARY KEY,
    run_id BIGINT,
    machine TEXT NOT NULL,
    pid BIGINT NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    seen_at TIMESTAMPTZ NOT NULL
);
CREATE TABLE resource_rows (
    resource_key INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE
);
INSERT INTO resource_rows VALUES(1,'05488cc96cbf87e5b14f147fb87853d5');
INSERT INTO resource_rows VALUES(2,'0c51b30f6493b82b81abb661b45a2dab');
INSERT INTO resource_rows VALUES(3,'1cb256b42a7375ae2f711f6ec2ca2c75');
INSERT INTO resource_rows VALUES(4,'29aaa27c620e7ca14e276656b0346a63');
INSERT INTO resource_rows VALUES(5,'2d0928b088761e12e8e1e4066b748b24');
INSERT INTO resource_rows VALUES(6,'3706bb57219e091dbf1a79ec2ac7ad47');
INSERT INTO resource_rows VALUES(7,'65bc4d3d16b8f2cabd4b1f6f0a1de64b');
INSERT INTO resource_rows VALUES(8,'706231db3d4e50e4bcf2a7884b0293db');
INSERT INTO resource_rows VALUES(9,'71b3ee7d34ef9dedfe14182d151a7e8d');
INSERT INTO resource_rows VALUES(10,'76e217f353f5ef239842af49dd1ff23e');
INSERT INTO resource_rows VALUES(11,'86c8662e8ba4e1f731648a05a249677c');
INSERT INTO resource_rows VALUES(12,'8f8f0335107630fd93682336b9383ae1');
INSERT INTO resource_rows VALUES(13,'a1dd892d397e9ad89f540646274561ee');
INSERT INTO resource_rows VALUES(14,'ae6a187bc970c50e6bd1586f032ce51c');
INSERT INTO resource_rows VALUES(15,'b34485a31364b0a03f5f7658c6600f25');
INSERT INTO resource_rows VALUES(16,'c77b2f2528051fc0161fa825cf3d87ad');
INSERT INTO resource_rows VALUES(17,'c87a1766495f35992355190d02756a88');
INSERT INTO resource_rows VALUES(18,'db4e08318e42d4695f6570e15fe9565f');
INSERT INTO resource_rows VALUES(19,'dd5ad65d68c599be643efde39dd582fc');
INSERT INTO resource_rows VALUES(20,'e8e2d16059f493daaca3bb40f1490a00');
INSERT INTO resource_rows VALUES(21,'f3f4d99e824f521dff4abd42488a3ec0');
CREATE TABLE entry_rows (
    entry_key INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO entry_rows VALUES(1,'071698b2f9e00ae70c205544b5500eca','http://127.0.0.1:81','partial','partial','http://127.0.0.1:81/files/partial.json',NULL,'127.0.0.1:81','JSON',0,'partial','partial','http://127.0.0.1:81/dataset/partial','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(2,'1db3046f79dce684ec039ccbbcaf3cec','http://127.0.0.1:81','header','header','http://127.0.0.1:81/files/header.json',NULL,'127.0.0.1:81','JSON',0,'header','header','http://127.0.0.1:81/dataset/header','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(3,'2e078421ea14e7c8e569fd10f040173d','http://127.0.0.1:81','dies','dies','http://127.0.0.1:81/files/dies.json',NULL,'127.0.0.1:81','JSON',0,'dies','dies','http://127.0.0.1:81/dataset/dies','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(4,'44abd9c810fefb576d515cfe7ec0dcc5','http://127.0.0.1:81','shared','shared','http://127.0.0.1:81/files/copy-a.json',NULL,'127.0.0.1:81','JSON',0,'copy-a','copy-a','http://127.0.0.1:81/dataset/copy-a','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(5,'4835588415986e7662ca67eef82aeaa5','http://127.0.0.1:81','order','order','http://127.0.0.1:81/files/order.json',NULL,'127.0.0.1:81','JSON',0,'order','order','http://127.0.0.1:81/dataset/order','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(6,'4fb489a6c263a9ef33b6614d0e75de49','http://127.0.0.1:81','shared@copy-b','shared','http://127.0.0.1:81/files/copy-b.json',NULL,'127.0.0.1:81','JSON',0,'copy-b','copy-b','http://127.0.0.1:81/dataset/copy-b','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(7,'578d613819fd4be8be070f2335fb61f4','http://127.0.0.1:81','withdrawn','withdrawn','http://127.0.0.1:81/files/withdrawn.json',NULL,'127.0.0.1:81','JSON',0,'withdrawn','withdrawn','http://127.0.0.1:81/dataset/withdrawn','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(8,'579e2ccdecd774df4636034f23bbf6ed','http://127.0.0.1:81','steady','steady','http://127.0.0.1:81/files/steady.json',NULL,'127.0.0.1:81','JSON',0,'steady','steady','http://127.0.0.1:81/dataset/steady','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(9,'6cc8a473fc9e9185853cb8360d3e2a08','http://127.0.0.1:81','emptied','emptied','http://127.0.0.1:81/files/emptied.json',NULL,'127.0.0.1:81','JSON',0,'emptied','emptied','http://127.0.0.1:81/dataset/emptied','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(10,'794ac58c6fdf90d4d15f42ea908d7fdf','http://127.0.0.1:81','busy','busy','http://127.0.0.1:81/files/busy.json',NULL,'127.0.0.1:81','JSON',0,'busy','busy','http://127.0.0.1:81/dataset/busy','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(11,'7cee22d36bb358cd0b34e9ba98280592','http://127.0.0.1:81','replaced','replaced','http://127.0.0.1:81/files/replaced.json',NULL,'127.0.0.1:81','JSON',0,'replaced','replaced','http://127.0.0.1:81/dataset/replaced','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(12,'853b8023cacbc77558a3812f7e796495','http://127.0.0.1:81','shared@copy-c','shared','http://127.0.0.1:81/files/copy-c.json',NULL,'127.0.0.1:81','JSON',0,'copy-c','copy-c','http://127.0.0.1:81/dataset/copy-c','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(13,'97bc6223a9978cd4c5007e3330732abb','http://127.0.0.1:81','sloppy','sloppy','http://127.0.0.1:81/files/sloppy.json',NULL,'127.0.0.1:81','JSON',0,'sloppy','sloppy','http://127.0.0.1:81/dataset/sloppy','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(14,'af3a5c87064c1bfc706338871bcef0e6','http://127.0.0.1:81','untagged','untagged','http://127.0.0.1:81/files/untagged.json',NULL,'127.0.0.1:81','JSON',0,'untagged','untagged','http://127.0.0.1:81/dataset/untagged','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(15,'bcf07c737c30b90db4b8636ae39178b7','http://127.0.0.1:81','mends','mends','http://127.0.0.1:81/files/mends.json',NULL,'127.0.0.1:81','JSON',0,'mends','mends','http://127.0.0.1:81/dataset/mends','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(16,'c0ad9acbd0371af7cc2d86c8c98e5f3b','http://127.0.0.1:81','reshaped','reshaped','http://127.0.0.1:81/files/reshaped.json',NULL,'127.0.0.1:81','JSON',0,'reshaped','reshaped','http://127.0.0.1:81/dataset/reshaped','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(17,'c1de858e066a75542fa67d4074698c81','http://127.0.0.1:81','waived','waived','http://127.0.0.1:81/files/waived.json',NULL,'127.0.0.1:81','JSON',0,'waived','waived','http://127.0.0.1:81/dataset/waived','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(18,'c40223bc7ba6b0e706bea8ffa51eccd9','http://127.0.0.1:81','positional','positional','http://127.0.0.1:81/files/positional.json',NULL,'127.0.0.1:81','JSON',0,'positional','positional','http://127.0.0.1:81/dataset/positional','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(19,'ced4f0adc7f9112bea708006b3c2fb0e','http://127.0.0.1:81','problem','problem','http://127.0.0.1:81/files/problem.json',NULL,'127.0.0.1:81','JSON',0,'problem','problem','http://127.0.0.1:81/dataset/problem','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(20,'cfa77573bdc8b6453b5a7c810d22fe27','http://127.0.0.1:81','bzip2','bzip2','http://127.0.0.1:81/files/bzip2.json',NULL,'127.0.0.1:81','JSON',0,'bzip2','bzip2','http://127.0.0.1:81/dataset/bzip2','Test Office',NULL,0);
INSERT INTO entry_rows VALUES(21,'e48915b802c846c2d19c3615dc4507d0','http://127.0.0.1:81','nested','nested','http://127.0.0.1:81/files/nested.json',NULL,'127.0.0.1:81','JSON',0,'nested','nested','http://127.0.0.1:81/dataset/nested','Test Office',NULL,0);
CREATE TABLE listed_rows (
    run_id BIGINT NOT NULL,
    resource_key BIGINT NOT NULL,
    entry_key BIGINT NOT NULL,
    tries BIGINT NOT NULL DEFAULT 0,
    done BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (run_id, resource_key)
) WITHOUT ROWID;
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
) WITHOUT ROWID;
INSERT INTO check_rows VALUES(1,1,0,17,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:51Z',404,NULL,0,NULL,NULL,4,NULL);
INSERT INTO check_rows VALUES(1,2,0,7,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,58,1,NULL);
INSERT INTO check_rows VALUES(1,3,0,1,NULL,'ok',NULL,NULL,2,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,45,0,NULL);
INSERT INTO check_rows VALUES(1,4,0,21,'ponds.json','ok',NULL,NULL,10,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,298,1,NULL);
INSERT INTO check_rows VALUES(1,5,0,20,'page.json','broken','binary','the compressed data is damaged: compression method not supported: 12',NULL,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,183,1,NULL);
INSERT INTO check_rows VALUES(1,6,0,2,NULL,'ok',NULL,NULL,11,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,42,1,NULL);
INSERT INTO check_rows VALUES(1,7,0,15,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:51Z',404,NULL,0,NULL,NULL,2,NULL);
INSERT INTO check_rows VALUES(1,8,0,8,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,58,1,NULL);
INSERT INTO check_rows VALUES(1,9,0,9,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,58,1,NULL);
INSERT INTO check_rows VALUES(1,10,0,5,NULL,'ok',NULL,NULL,9,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,56,1,NULL);
INSERT INTO check_rows VALUES(1,11,0,6,NULL,'ok',NULL,NULL,3,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,9,1,NULL);
INSERT INTO check_rows VALUES(1,12,0,13,NULL,'ok',NULL,NULL,7,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,29,2,NULL);
INSERT INTO check_rows VALUES(1,13,0,16,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,58,0,NULL);
INSERT INTO check_rows VALUES(1,14,0,4,NULL,'ok',NULL,NULL,6,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,9,0,NULL);
INSERT INTO check_rows VALUES(1,15,0,19,NULL,'ok',NULL,NULL,4,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,55,2,NULL);
INSERT INTO check_rows VALUES(1,16,0,14,NULL,'ok',NULL,NULL,5,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,41,1,NULL);
INSERT INTO check_rows VALUES(1,17,0,18,NULL,'ok',NULL,NULL,1,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,98,2,NULL);
INSERT INTO check_rows VALUES(1,18,0,10,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,58,1,NULL);
INSERT INTO check_rows VALUES(1,19,0,3,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,58,0,NULL);
INSERT INTO check_rows VALUES(1,20,0,11,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:51Z',404,NULL,0,NULL,NULL,0,NULL);
INSERT INTO check_rows VALUES(1,21,0,12,NULL,'ok',NULL,NULL,8,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,9,0,NULL);
INSERT INTO check_rows VALUES(2,1,0,17,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:51Z',404,NULL,0,NULL,NULL,4,NULL);
INSERT INTO check_rows VALUES(2,3,0,1,NULL,'ok',NULL,NULL,2,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,45,4,NULL);
INSERT INTO check_rows VALUES(2,4,0,21,'ponds.json','ok',NULL,NULL,10,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,298,4,NULL);
INSERT INTO check_rows VALUES(2,5,0,20,'page.json','broken','binary','the compressed data is damaged: compression method not supported: 12',NULL,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,183,3,NULL);
INSERT INTO check_rows VALUES(2,6,0,2,NULL,'ok',NULL,NULL,11,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,42,8,NULL);
INSERT INTO check_rows VALUES(2,7,0,15,NULL,'ok',NULL,NULL,13,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,3,8,NULL);
INSERT INTO check_rows VALUES(2,8,0,8,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,58,8,NULL);
INSERT INTO check_rows VALUES(2,9,0,9,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,58,6,NULL);
INSERT INTO check_rows VALUES(2,10,0,5,NULL,'ok',NULL,NULL,9,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,56,3,NULL);
INSERT INTO check_rows VALUES(2,11,0,6,NULL,'ok',NULL,NULL,3,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,9,7,NULL);
INSERT INTO check_rows VALUES(2,12,0,13,NULL,'ok',NULL,NULL,7,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,29,6,NULL);
INSERT INTO check_rows VALUES(2,13,0,16,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,58,5,NULL);
INSERT INTO check_rows VALUES(2,14,0,4,NULL,'ok',NULL,NULL,6,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,9,5,NULL);
INSERT INTO check_rows VALUES(2,15,0,19,NULL,'ok',NULL,NULL,4,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,55,2,NULL);
INSERT INTO check_rows VALUES(2,16,0,14,NULL,'ok',NULL,NULL,5,'2027-01-04T13:13:51Z',200,'application/json',0,NULL,41,0,NULL);
INSERT INTO check_rows VALUES(2,17,0,18,NULL,'ok',NULL,NULL,1,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,98,0,NULL);
INSERT INTO check_rows VALUES(2,18,0,10,NULL,'unknown','server_error','HTTP 500 Internal Server Error',NULL,'2027-01-04T13:13:51Z',500,NULL,0,NULL,NULL,0,NULL);
INSERT INTO check_rows VALUES(2,19,0,3,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:51Z',404,NULL,0,NULL,NULL,0,NULL);
INSERT INTO check_rows VALUES(2,20,0,11,NULL,'broken','html','a web page, not JSON',NULL,'2027-01-04T13:13:51Z',200,'text/html',0,NULL,33,0,NULL);
INSERT INTO check_rows VALUES(2,21,0,12,NULL,'ok',NULL,NULL,8,'2027-01-04T13:13:51Z',304,'application/json',0,NULL,9,0,NULL);
INSERT INTO check_rows VALUES(3,1,0,17,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:52Z',404,NULL,0,NULL,NULL,4,NULL);
INSERT INTO check_rows VALUES(3,3,0,1,NULL,'ok',NULL,NULL,2,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,45,4,NULL);
INSERT INTO check_rows VALUES(3,4,0,21,'ponds.json','ok',NULL,NULL,10,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,298,3,NULL);
INSERT INTO check_rows VALUES(3,5,0,20,'page.json','broken','binary','the compressed data is damaged: compression method not supported: 12',NULL,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,183,3,NULL);
INSERT INTO check_rows VALUES(3,6,0,2,NULL,'ok',NULL,NULL,11,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,42,4,NULL);
INSERT INTO check_rows VALUES(3,7,0,15,NULL,'ok',NULL,NULL,13,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,3,3,NULL);
INSERT INTO check_rows VALUES(3,8,0,8,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,58,2,NULL);
INSERT INTO check_rows VALUES(3,9,0,9,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,58,3,NULL);
INSERT INTO check_rows VALUES(3,10,0,5,NULL,'ok',NULL,NULL,9,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,56,0,NULL);
INSERT INTO check_rows VALUES(3,11,0,6,NULL,'ok',NULL,NULL,3,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,9,1,NULL);
INSERT INTO check_rows VALUES(3,12,0,13,NULL,'ok',NULL,NULL,7,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,29,0,NULL);
INSERT INTO check_rows VALUES(3,13,0,16,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,58,0,NULL);
INSERT INTO check_rows VALUES(3,14,0,4,NULL,'ok',NULL,NULL,6,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,9,2,NULL);
INSERT INTO check_rows VALUES(3,15,0,19,NULL,'ok',NULL,NULL,4,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,55,0,NULL);
INSERT INTO check_rows VALUES(3,16,0,14,NULL,'ok',NULL,NULL,5,'2027-01-04T13:13:52Z',200,'application/json',0,NULL,41,0,NULL);
INSERT INTO check_rows VALUES(3,17,0,18,NULL,'ok',NULL,NULL,1,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,98,1,NULL);
INSERT INTO check_rows VALUES(3,18,0,10,NULL,'unknown','server_error','HTTP 500 Internal Server Error',NULL,'2027-01-04T13:13:52Z',500,NULL,0,NULL,NULL,0,NULL);
INSERT INTO check_rows VALUES(3,19,0,3,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:52Z',404,NULL,0,NULL,NULL,0,NULL);
INSERT INTO check_rows VALUES(3,20,0,11,NULL,'broken','html','a web page, not JSON',NULL,'2027-01-04T13:13:52Z',304,'text/html',0,NULL,33,1,NULL);
INSERT INTO check_rows VALUES(3,21,0,12,NULL,'ok',NULL,NULL,8,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,9,0,NULL);
INSERT INTO check_rows VALUES(4,1,0,17,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:52Z',404,NULL,0,NULL,NULL,2,NULL);
INSERT INTO check_rows VALUES(4,3,0,1,NULL,'ok',NULL,NULL,2,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,45,2,NULL);
INSERT INTO check_rows VALUES(4,4,0,21,'ponds.json','ok',NULL,NULL,10,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,298,6,NULL);
INSERT INTO check_rows VALUES(4,5,0,20,'page.json','broken','binary','the compressed data is damaged: compression method not supported: 12',NULL,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,183,6,NULL);
INSERT INTO check_rows VALUES(4,6,0,2,NULL,'ok',NULL,NULL,11,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,42,3,NULL);
INSERT INTO check_rows VALUES(4,7,0,15,NULL,'ok',NULL,NULL,13,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,3,3,NULL);
INSERT INTO check_rows VALUES(4,8,0,8,NULL,'ok',NULL,NULL,12,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,58,2,NULL);
INSERT INTO check_rows VALUES(4,9,0,9,NULL,'ok',NULL,NULL,14,'2027-01-04T13:13:52Z',200,'application/json',0,NULL,2,2,NULL);
INSERT INTO check_rows VALUES(4,10,0,5,NULL,'ok',NULL,NULL,9,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,56,0,NULL);
INSERT INTO check_rows VALUES(4,11,0,6,NULL,'ok',NULL,NULL,3,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,9,8,NULL);
INSERT INTO check_rows VALUES(4,12,0,13,NULL,'ok',NULL,NULL,7,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,29,7,NULL);
INSERT INTO check_rows VALUES(4,13,0,16,NULL,'ok',NULL,NULL,15,'2027-01-04T13:13:52Z',200,'application/json',0,NULL,19,6,NULL);
INSERT INTO check_rows VALUES(4,14,0,4,NULL,'ok',NULL,NULL,6,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,9,6,NULL);
INSERT INTO check_rows VALUES(4,15,0,19,NULL,'ok',NULL,NULL,4,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,55,1,NULL);
INSERT INTO check_rows VALUES(4,16,0,14,NULL,'ok',NULL,NULL,5,'2027-01-04T13:13:52Z',200,'application/json',0,NULL,41,1,NULL);
INSERT INTO check_rows VALUES(4,17,0,18,NULL,'ok',NULL,NULL,1,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,98,1,NULL);
INSERT INTO check_rows VALUES(4,18,0,10,NULL,'unknown','server_error','HTTP 500 Internal Server Error',NULL,'2027-01-04T13:13:52Z',500,NULL,0,NULL,NULL,0,NULL);
INSERT INTO check_rows VALUES(4,19,0,3,NULL,'broken','not_found','HTTP 404 Not Found',NULL,'2027-01-04T13:13:52Z',404,NULL,0,NULL,NULL,0,NULL);
INSERT INTO check_rows VALUES(4,20,0,11,NULL,'broken','html','a web page, not JSON',NULL,'2027-01-04T13:13:52Z',304,'text/html',0,NULL,33,0,NULL);
INSERT INTO check_rows VALUES(4,21,0,12,NULL,'ok',NULL,NULL,8,'2027-01-04T13:13:52Z',304,'application/json',0,NULL,9,0,NULL);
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
) WITHOUT ROWID;
INSERT INTO state_rows VALUES(1,'http://127.0.0.1:81',4,17,1,'2027-01-04T13:13:51Z',NULL,1,0);
INSERT INTO state_rows VALUES(2,'http://127.0.0.1:81',1,7,0,NULL,'2027-01-04T13:13:51Z',0,0);
INSERT INTO state_rows VALUES(3,'http://127.0.0.1:81',4,1,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(4,'http://127.0.0.1:81',4,21,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(5,'http://127.0.0.1:81',4,20,1,'2027-01-04T13:13:51Z',NULL,1,0);
INSERT INTO state_rows VALUES(6,'http://127.0.0.1:81',4,2,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(7,'http://127.0.0.1:81',4,15,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(8,'http://127.0.0.1:81',4,8,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(9,'http://127.0.0.1:81',4,9,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(10,'http://127.0.0.1:81',4,5,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(11,'http://127.0.0.1:81',4,6,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(12,'http://127.0.0.1:81',4,13,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(13,'http://127.0.0.1:81',4,16,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(14,'http://127.0.0.1:81',4,4,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(15,'http://127.0.0.1:81',4,19,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(16,'http://127.0.0.1:81',4,14,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(17,'http://127.0.0.1:81',4,18,1,NULL,'2027-01-04T13:13:52Z',1,0);
INSERT INTO state_rows VALUES(18,'http://127.0.0.1:81',4,10,1,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z',1,3);
INSERT INTO state_rows VALUES(19,'http://127.0.0.1:81',4,3,1,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z',1,0);
INSERT INTO state_rows VALUES(20,'http://127.0.0.1:81',4,11,1,'2027-01-04T13:13:51Z',NULL,1,0);
INSERT INTO state_rows VALUES(21,'http://127.0.0.1:81',4,12,1,NULL,'2027-01-04T13:13:52Z',1,0);
CREATE TABLE validator_rows (
    resource_key BIGINT PRIMARY KEY,
    entry_key BIGINT NOT NULL,
    etag TEXT,
    last_modified TEXT,
    content_type TEXT,
    download_bytes BIGINT,
    hash TEXT NOT NULL,
    content TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO validator_rows VALUES(2,7,'"47bc09c162a2170d"',NULL,'application/json',58,'47bc09c162a2170da9278bfa12f10111f0ceb7c6bd07e8cffabdfe13fc36088d','f135e3d1bece207d51d73eca56a43077');
INSERT INTO validator_rows VALUES(3,1,'"5d634ec120b22cfa"',NULL,'application/json',45,'5d634ec120b22cfa3653173ba02e523d9d91a39cfe409bfb7383f40bfef79e88','265ccd5b584c8eb5deac1a491d676796');
INSERT INTO validator_rows VALUES(4,21,'"9ac7687dfa764be6"',NULL,'application/json',298,'9ac7687dfa764be6c7c587fe87d4b0be191bc2e165037acd4451b55397d222a9','0f34b31dea218589b806d3ca11259a08');
INSERT INTO validator_rows VALUES(5,20,'"b3365b822aa8edc5"',NULL,'application/json',183,'b3365b822aa8edc571e1e49bd01d004d738ec17bdbd6f3700ae9f3c587a10710','171a1694c6d1b838c5cb0bbf18b7e7a3');
INSERT INTO validator_rows VALUES(6,2,'"9dabec4a40008b24"',NULL,'application/json',42,'9dabec4a40008b2432d9df7e914a310f15f97c1d2c69faf9a01b09afa1a91ecc','de623f82af850065ba6b5ce94d9c22ae');
INSERT INTO validator_rows VALUES(7,15,'"44730cbaaac49851"',NULL,'application/json',3,'44730cbaaac49851b5b5dd8f1cda6e700c73191748b0f60904074029795a3023','397d9a707bc361847b6c9acd0420639b');
INSERT INTO validator_rows VALUES(8,8,'"47bc09c162a2170d"',NULL,'application/json',58,'47bc09c162a2170da9278bfa12f10111f0ceb7c6bd07e8cffabdfe13fc36088d','f135e3d1bece207d51d73eca56a43077');
INSERT INTO validator_rows VALUES(9,9,'"d53d18c23212ea7b"',NULL,'application/json',2,'d53d18c23212ea7b6300594bb89bce60218f6eff2b9d628b8cc42d3e79bbd5ab','6c7724321debdd9c4a989fda28a672dc');
INSERT INTO validator_rows VALUES(10,5,'"2a7b50213520c0d0"',NULL,'application/json',56,'2a7b50213520c0d02a82bc40a8ff3abf4b85c38d3e4a29a960f98be4e39018f3','90d04b1b617a6d1290d6b13523d192c5');
INSERT INTO validator_rows VALUES(11,6,'"0eacc14409bdb82e"',NULL,'application/json',9,'0eacc14409bdb82e8f38c9e02413292af26bb11c0c228916822d3169c08a8975','3d472b3475696da1209c2707991c62a0');
INSERT INTO validator_rows VALUES(12,13,'"d64c79b29d6dbef6"',NULL,'application/json',29,'d64c79b29d6dbef6f37cf4875bda0f335ee58c39275044deebda88454f0e2b43','853f8335604758742c771aab47019067');
INSERT INTO validator_rows VALUES(13,16,'"e7c34db6dd2eae2f"',NULL,'application/json',19,'e7c34db6dd2eae2f2efcc86e6d636068ad10ba0870dba7451e74115aa1d264bd','c5902de1c356f934c4b97879344bfeba');
INSERT INTO validator_rows VALUES(14,4,'"8e95424135b026ae"',NULL,'application/json',9,'8e95424135b026aecd381960b61b13c31eeccad18afdb786442a3b50b04449be','7719080ed4e62d3536485ee102ab0283');
INSERT INTO validator_rows VALUES(15,19,'"80908f4d23b3bd33"',NULL,'application/json',55,'80908f4d23b3bd33a5aeecb21cdab200b07c35390d165c9cfa809156f2e3852b','60d1ba67c78fd43cb8af0522b9e55e9c');
INSERT INTO validator_rows VALUES(16,14,NULL,NULL,'application/json',41,'eccfd298980b757e54d490f004b9bc67b46504bd45c4c949af1e632c5212e5c5','731c651091eaf63d0536b7d445b83783');
INSERT INTO validator_rows VALUES(17,18,'"7d198c252f53670a"',NULL,'application/json',98,'7d198c252f53670ab16a6bea8a004dc3a0c65b6b16f6af967a4e70ea72e8b235','05eebf3b7390e3c2baea279b0ecc44c3');
INSERT INTO validator_rows VALUES(18,10,'"47bc09c162a2170d"',NULL,'application/json',58,'47bc09c162a2170da9278bfa12f10111f0ceb7c6bd07e8cffabdfe13fc36088d','f135e3d1bece207d51d73eca56a43077');
INSERT INTO validator_rows VALUES(19,3,'"47bc09c162a2170d"',NULL,'application/json',58,'47bc09c162a2170da9278bfa12f10111f0ceb7c6bd07e8cffabdfe13fc36088d','f135e3d1bece207d51d73eca56a43077');
INSERT INTO validator_rows VALUES(20,11,'"525236bb2d58fcbe"',NULL,'text/html',33,'525236bb2d58fcbeccb83f261d75eccc1434c3e63468ebfe65e87fbefdf90d65','d60fc94c12f4b00b5126172fac9264e6');
INSERT INTO validator_rows VALUES(21,12,'"57afc0f7e5f11fe2"',NULL,'application/json',9,'57afc0f7e5f11fe2e1cbcf7d67fa63592388430affdc533d595408aaddc71fdc','893a67fc3b79ff606b0bef5367cdce7d');
CREATE TABLE part_rows (
    content TEXT NOT NULL,
    part BIGINT NOT NULL,
    member TEXT,
    cause TEXT,
    detail TEXT,
    document_id BIGINT,
    PRIMARY KEY (content, part)
) WITHOUT ROWID;
INSERT INTO part_rows VALUES('05eebf3b7390e3c2baea279b0ecc44c3',0,NULL,NULL,NULL,1);
INSERT INTO part_rows VALUES('0f34b31dea218589b806d3ca11259a08',0,'ponds.json',NULL,NULL,10);
INSERT INTO part_rows VALUES('171a1694c6d1b838c5cb0bbf18b7e7a3',0,'page.json','binary','the compressed data is damaged: compression method not supported: 12',NULL);
INSERT INTO part_rows VALUES('265ccd5b584c8eb5deac1a491d676796',0,NULL,NULL,NULL,2);
INSERT INTO part_rows VALUES('397d9a707bc361847b6c9acd0420639b',0,NULL,NULL,NULL,13);
INSERT INTO part_rows VALUES('3d472b3475696da1209c2707991c62a0',0,NULL,NULL,NULL,3);
INSERT INTO part_rows VALUES('60d1ba67c78fd43cb8af0522b9e55e9c',0,NULL,NULL,NULL,4);
INSERT INTO part_rows VALUES('6c7724321debdd9c4a989fda28a672dc',0,NULL,NULL,NULL,14);
INSERT INTO part_rows VALUES('731c651091eaf63d0536b7d445b83783',0,NULL,NULL,NULL,5);
INSERT INTO part_rows VALUES('7719080ed4e62d3536485ee102ab0283',0,NULL,NULL,NULL,6);
INSERT INTO part_rows VALUES('853f8335604758742c771aab47019067',0,NULL,NULL,NULL,7);
INSERT INTO part_rows VALUES('893a67fc3b79ff606b0bef5367cdce7d',0,NULL,NULL,NULL,8);
INSERT INTO part_rows VALUES('90d04b1b617a6d1290d6b13523d192c5',0,NULL,NULL,NULL,9);
INSERT INTO part_rows VALUES('c5902de1c356f934c4b97879344bfeba',0,NULL,NULL,NULL,15);
INSERT INTO part_rows VALUES('d60fc94c12f4b00b5126172fac9264e6',0,NULL,'html','a web page, not JSON',NULL);
INSERT INTO part_rows VALUES('de623f82af850065ba6b5ce94d9c22ae',0,NULL,NULL,NULL,11);
INSERT INTO part_rows VALUES('f135e3d1bece207d51d73eca56a43077',0,NULL,NULL,NULL,12);
CREATE TABLE document_rows (
    document_id INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO document_rows VALUES(1,'05eebf3b7390e3c2baea279b0ecc44c3','7d198c252f53670ab16a6bea8a004dc3a0c65b6b16f6af967a4e70ea72e8b235',4,'dd15928d',98,'document','UTF-8','ckan_datastore','records[]',2,1,0,NULL,1,0,14,2,4,6,2,0,0,0,0,0,0,4,0,6,2,'none',7,0,0);
INSERT INTO document_rows VALUES(2,'265ccd5b584c8eb5deac1a491d676796','5d634ec120b22cfa3653173ba02e523d9d91a39cfe409bfb7383f40bfef79e88',4,'dd15928d',45,'document','UTF-8','other','items[]',2,1,0,NULL,1,0,6,2,1,0,2,1,0,0,0,0,0,3,0,4,2,'none',4,0,0);
INSERT INTO document_rows VALUES(3,'3d472b3475696da1209c2707991c62a0','0eacc14409bdb82e8f38c9e02413292af26bb11c0c228916822d3169c08a8975',4,'dd15928d',9,'document','UTF-8','table',NULL,1,1,0,NULL,0,0,1,0,0,0,1,0,0,0,0,0,0,1,0,1,0,'none',1,0,0);
INSERT INTO document_rows VALUES(4,'60d1ba67c78fd43cb8af0522b9e55e9c','80908f4d23b3bd33a5aeecb21cdab200b07c35390d165c9cfa809156f2e3852b',4,'dd15928d',55,'document','UTF-8','table',NULL,1,1,0,NULL,0,0,3,0,0,2,1,0,0,0,0,0,0,3,0,3,0,'none',3,0,0);
INSERT INTO document_rows VALUES(5,'731c651091eaf63d0536b7d445b83783','eccfd298980b757e54d490f004b9bc67b46504bd45c4c949af1e632c5212e5c5',4,'dd15928d',41,'document','UTF-8','geojson',NULL,1,1,0,NULL,0,0,4,0,1,1,2,0,0,0,0,0,0,2,0,2,0,'root',3,0,0);
INSERT INTO document_rows VALUES(6,'7719080ed4e62d3536485ee102ab0283','8e95424135b026aecd381960b61b13c31eeccad18afdb786442a3b50b04449be',4,'dd15928d',9,'document','UTF-8','table',NULL,1,1,0,NULL,0,0,1,0,0,0,1,0,0,0,0,0,0,1,0,1,0,'none',1,0,0);
INSERT INTO document_rows VALUES(7,'853f8335604758742c771aab47019067','d64c79b29d6dbef6f37cf4875bda0f335ee58c39275044deebda88454f0e2b43',4,'dd15928d',29,'document','UTF-8','table',NULL,2,2,0,NULL,0,0,2,0,0,2,0,0,0,2,0,0,0,1,0,2,0,'none',1,0,0);
INSERT INTO document_rows VALUES(8,'893a67fc3b79ff606b0bef5367cdce7d','57afc0f7e5f11fe2e1cbcf7d67fa63592388430affdc533d595408aaddc71fdc',4,'dd15928d',9,'document','UTF-8','table',NULL,1,1,0,NULL,0,0,1,0,0,0,1,0,0,0,0,0,0,1,0,1,0,'none',1,0,0);
INSERT INTO document_rows VALUES(9,'90d04b1b617a6d1290d6b13523d192c5','2a7b50213520c0d02a82bc40a8ff3abf4b85c38d3e4a29a960f98be4e39018f3',4,'dd15928d',56,'document','UTF-8','other','results[].lines[]',3,1,0,NULL,2,1,10,4,2,0,4,0,0,0,0,0,0,4,0,6,4,'none',6,0,0);
INSERT INTO document_rows VALUES(10,'9895175a46337ebf3297ec949ce84b15b8833d03e20759ed67dd86630421d604','17979a59116cd22a1c28598ffbc3ada682e5b51973e6051e9b5196ad21915514',4,'dd15928d',10,'document','UTF-8','table',NULL,1,1,0,NULL,0,0,1,0,0,0,1,0,0,0,0,0,0,1,0,1,0,'none',1,0,0);
INSERT INTO document_rows VALUES(11,'de623f82af850065ba6b5ce94d9c22ae','9dabec4a40008b2432d9df7e914a310f15f97c1d2c69faf9a01b09afa1a91ecc',4,'dd15928d',42,'document','UTF-8','other',NULL,3,3,0,NULL,0,0,9,0,3,4,2,0,0,0,0,0,0,0,0,0,0,'none',2,0,0);
INSERT INTO document_rows VALUES(12,'f135e3d1bece207d51d73eca56a43077','47bc09c162a2170da9278bfa12f10111f0ceb7c6bd07e8cffabdfe13fc36088d',4,'dd15928d',58,'document','UTF-8','table',NULL,2,2,0,NULL,0,0,4,0,0,2,2,0,0,0,0,0,0,2,0,4,0,'none',2,0,0);
INSERT INTO document_rows VALUES(13,'397d9a707bc361847b6c9acd0420639b','44730cbaaac49851b5b5dd8f1cda6e700c73191748b0f60904074029795a3023',4,'dd15928d',3,'document','UTF-8','table',NULL,1,1,0,NULL,0,0,1,0,0,0,1,0,0,0,0,0,0,0,0,0,0,'none',1,0,0);
INSERT INTO document_rows VALUES(14,'6c7724321debdd9c4a989fda28a672dc','d53d18c23212ea7b6300594bb89bce60218f6eff2b9d628b8cc42d3e79bbd5ab',4,'dd15928d',2,'document','UTF-8','other',NULL,0,0,0,NULL,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,'none',0,0,0);
INSERT INTO document_rows VALUES(15,'c5902de1c356f934c4b97879344bfeba','e7c34db6dd2eae2f2efcc86e6d636068ad10ba0870dba7451e74115aa1d264bd',4,'dd15928d',19,'document','UTF-8','table',NULL,2,2,0,NULL,0,0,2,0,0,0,2,0,0,0,0,0,0,1,0,2,0,'none',1,0,0);
CREATE TABLE profile_rows (
    document_id BIGINT PRIMARY KEY,
    findings TEXT NOT NULL,
    profile TEXT NOT NULL
);
INSERT INTO profile_rows VALUES(1,'[]','{"bytes":98,"layout":"document","encoding":"UTF-8","kind":"ckan_datastore","rows_path":"records[]","row_count":2,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":1,"bulk_level":0,"values_by_level":[10,4],"value_count":14,"object_count":2,"array_count":4,"string_count":6,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":4,"optional_fields":0,"required_properties":6,"optional_properties":2,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[1,1],"findings":[],"fields":[{"path":"fields","present":1,"absent":0,"value_count":1,"object_count":0,"array_count":1,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"array_lengths":{"min":2,"max":2,"total":2}},{"path":"fields[]","present":1,"absent":0,"value_count":2,"object_count":2,"array_count":0,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":false},{"path":"fields[].id","present":1,"absent":0,"value_count":2,"object_count":0,"array_count":0,"string_count":2,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":3,"max":4,"total":7}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"string","value":"_id","count":1},{"type":"string","value":"town","count":1}]},{"path":"fields[].type","present":1,"absent":0,"value_count":2,"object_count":0,"array_count":0,"string_count":2,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":3,"max":4,"total":7}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"string","value":"int","count":1},{"type":"string","value":"text","count":1}]},{"path":"records","present":1,"absent":0,"value_count":1,"object_count":0,"array_count":1,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"array_lengths":{"min":2,"max":2,"total":2}},{"path":"records[]","name":"value","present":1,"absent":0,"present_rows":2,"absent_rows":0,"value_count":2,"object_count":0,"array_count":2,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":false,"array_lengths":{"min":2,"max":2,"total":4}},{"path":"records[][]","name":"value[]","present":1,"absent":0,"present_rows":2,"absent_rows":0,"value_count":4,"object_count":0,"array_count":0,"string_count":2,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":true,"first_odd":{"type":"string","line":1,"column":81,"offset":80},"numbers":{"integers":2,"decimals":0,"longest":1,"min":1,"max":2,"spread":{"mean":1.5,"quartiles":[1.25,1.5,1.75]}},"strings":{"lengths":{"min":3,"max":3,"total":6}},"distinct":{"count":4,"exact":true},"sampled":4,"commonest":[{"type":"number","value":"1","count":1},{"type":"string","value":"Ash","count":1},{"type":"number","value":"2","count":1},{"type":"string","value":"Elm","count":1}]}],"columns":[{"path":"records[][0]","name":"_id","present":1,"absent":0,"present_rows":2,"absent_rows":0,"value_count":2,"object_count":0,"array_count":0,"string_count":0,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":2,"decimals":0,"longest":1,"min":1,"max":2,"spread":{"mean":1.5,"quartiles":[1.25,1.5,1.75]}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"number","value":"1","count":1},{"type":"number","value":"2","count":1}]},{"path":"records[][1]","name":"town","present":1,"absent":0,"present_rows":2,"absent_rows":0,"value_count":2,"object_count":0,"array_count":0,"string_count":2,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":3,"max":3,"total":6}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"string","value":"Ash","count":1},{"type":"string","value":"Elm","count":1}]}]}');
INSERT INTO profile_rows VALUES(2,'[]','{"bytes":45,"layout":"document","encoding":"UTF-8","kind":"other","rows_path":"items[]","row_count":2,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":1,"bulk_level":0,"values_by_level":[4,2],"value_count":6,"object_count":2,"array_count":1,"string_count":0,"number_count":2,"boolean_count":1,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":3,"optional_fields":0,"required_properties":4,"optional_properties":2,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[1,1],"findings":[],"fields":[{"path":"items","present":1,"absent":0,"value_count":1,"object_count":0,"array_count":1,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"array_lengths":{"min":2,"max":2,"total":2}},{"path":"items[]","present":1,"absent":0,"value_count":2,"object_count":2,"array_count":0,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":false},{"path":"items[].id","name":"id","present":1,"absent":0,"present_rows":2,"absent_rows":0,"value_count":2,"object_count":0,"array_count":0,"string_count":0,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":2,"decimals":0,"longest":1,"min":1,"max":2,"spread":{"mean":1.5,"quartiles":[1.25,1.5,1.75]}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"number","value":"1","count":1},{"type":"number","value":"2","count":1}]},{"path":"has_more","present":1,"absent":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":0,"boolean_count":1,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"true_count":1}]}');
INSERT INTO profile_rows VALUES(3,'[]','{"bytes":9,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[1],"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":1,"optional_fields":0,"required_properties":1,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"b","name":"b","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":1,"min":1,"max":1,"spread":{"mean":1.0,"quartiles":[1.0,1.0,1.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"1","count":1}]}]}');
INSERT INTO profile_rows VALUES(4,'[]','{"bytes":55,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[3],"value_count":3,"object_count":0,"array_count":0,"string_count":2,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":3,"optional_fields":0,"required_properties":3,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"type","name":"type","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":1,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":11,"max":11,"total":11}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"string","value":"about:blank","count":1}]},{"path":"title","name":"title","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":1,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":9,"max":9,"total":9}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"string","value":"Gone away","count":1}]},{"path":"status","name":"status","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":3,"min":503,"max":503,"spread":{"mean":503.0,"quartiles":[503.0,503.0,503.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"503","count":1}]}]}');
INSERT INTO profile_rows VALUES(5,'[]','{"bytes":41,"layout":"document","encoding":"UTF-8","kind":"geojson","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[4],"value_count":4,"object_count":0,"array_count":1,"string_count":1,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":2,"optional_fields":0,"required_properties":2,"optional_properties":0,"geojson":"root","geo":{"features":0,"geometry_types":{"Point":1},"null_geometries":0,"empty_geometries":0,"bbox":[8.5,47.4,8.5,47.4],"crs":null,"positions_out_of_range":0},"map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"type","name":"type","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":1,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":5,"max":5,"total":5}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"string","value":"Point","count":1}]},{"path":"coordinates","name":"coordinates","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":1,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"array_lengths":{"min":2,"max":2,"total":2}},{"path":"coordinates[]","name":"coordinates[]","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":2,"object_count":0,"array_count":0,"string_count":0,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":false,"numbers":{"integers":0,"decimals":2,"longest":4,"min":8.5,"max":47.4,"spread":{"mean":27.95,"quartiles":[18.225,27.95,37.675]}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"number","value":"8.5","count":1},{"type":"number","value":"47.4","count":1}]}]}');
INSERT INTO profile_rows VALUES(6,'[]','{"bytes":9,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[1],"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":1,"optional_fields":0,"required_properties":1,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"a","name":"a","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":1,"min":1,"max":1,"spread":{"mean":1.0,"quartiles":[1.0,1.0,1.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"1","count":1}]}]}');
INSERT INTO profile_rows VALUES(7,'[{"rule":"numbers_as_text","severity":"warning","path":"fee","count":2,"first":{"line":1,"column":9,"offset":8},"detail":"all 2 strings are numeric","fix":"Write them without quotes."}]','{"bytes":29,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":2,"record_count":2,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[2],"value_count":2,"object_count":0,"array_count":0,"string_count":2,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":2,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":1,"optional_fields":0,"required_properties":2,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[1,1],"findings":[{"rule":"numbers_as_text","severity":"warning","path":"fee","count":2,"first":{"line":1,"column":9,"offset":8},"detail":"all 2 strings are numeric","fix":"Write them without quotes."}],"fields":[{"path":"fee","name":"fee","present":2,"absent":0,"present_rows":2,"absent_rows":0,"value_count":2,"object_count":0,"array_count":0,"string_count":2,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":2,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":3,"max":3,"total":6}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"string","value":"1.5","count":1},{"type":"string","value":"2.5","count":1}]}]}');
INSERT INTO profile_rows VALUES(8,'[]','{"bytes":9,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[1],"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":1,"optional_fields":0,"required_properties":1,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"c","name":"c","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":1,"min":1,"max":1,"spread":{"mean":1.0,"quartiles":[1.0,1.0,1.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"1","count":1}]}]}');
INSERT INTO profile_rows VALUES(9,'[]','{"bytes":56,"layout":"document","encoding":"UTF-8","kind":"other","rows_path":"results[].lines[]","row_count":3,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":2,"bulk_level":1,"values_by_level":[2,5,3],"value_count":10,"object_count":4,"array_count":2,"string_count":0,"number_count":4,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":4,"optional_fields":0,"required_properties":6,"optional_properties":4,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[1,1,1],"findings":[],"fields":[{"path":"results","present":1,"absent":0,"value_count":1,"object_count":0,"array_count":1,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"array_lengths":{"min":1,"max":1,"total":1}},{"path":"results[]","present":1,"absent":0,"value_count":1,"object_count":1,"array_count":0,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":false},{"path":"results[].id","present":1,"absent":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":1,"min":7,"max":7,"spread":{"mean":7.0,"quartiles":[7.0,7.0,7.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"7","count":1}]},{"path":"results[].lines","present":1,"absent":0,"value_count":1,"object_count":0,"array_count":1,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"array_lengths":{"min":3,"max":3,"total":3}},{"path":"results[].lines[]","present":1,"absent":0,"value_count":3,"object_count":3,"array_count":0,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":false},{"path":"results[].lines[].n","name":"n","present":1,"absent":0,"present_rows":3,"absent_rows":0,"value_count":3,"object_count":0,"array_count":0,"string_count":0,"number_count":3,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":3,"decimals":0,"longest":1,"min":1,"max":3,"spread":{"mean":2.0,"quartiles":[1.5,2.0,2.5]}},"distinct":{"count":3,"exact":true},"sampled":3,"commonest":[{"type":"number","value":"1","count":1},{"type":"number","value":"2","count":1},{"type":"number","value":"3","count":1}]}]}');
INSERT INTO profile_rows VALUES(10,'[]','{"bytes":10,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[1],"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":1,"optional_fields":0,"required_properties":1,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"id","name":"id","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":1,"min":1,"max":1,"spread":{"mean":1.0,"quartiles":[1.0,1.0,1.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"1","count":1}]}]}');
INSERT INTO profile_rows VALUES(11,'[]','{"bytes":42,"layout":"document","encoding":"UTF-8","kind":"other","rows_path":null,"row_count":3,"record_count":3,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[9],"value_count":9,"object_count":0,"array_count":3,"string_count":4,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":0,"optional_fields":0,"required_properties":0,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[1,1,1],"findings":[],"fields":[{"path":"value","name":"value","present":3,"absent":0,"present_rows":3,"absent_rows":0,"value_count":3,"object_count":0,"array_count":3,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":false,"array_lengths":{"min":2,"max":2,"total":6}},{"path":"value[]","name":"value[]","present":3,"absent":0,"present_rows":3,"absent_rows":0,"value_count":6,"object_count":0,"array_count":0,"string_count":4,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":true,"first_odd":{"type":"number","line":1,"column":27,"offset":26},"numbers":{"integers":2,"decimals":0,"longest":3,"min":80,"max":120,"spread":{"mean":100.0,"quartiles":[90.0,100.0,110.0]}},"strings":{"lengths":{"min":3,"max":6,"total":16}},"distinct":{"count":6,"exact":true},"sampled":6,"commonest":[{"type":"string","value":"town","count":1},{"type":"string","value":"people","count":1},{"type":"string","value":"Ash","count":1},{"type":"number","value":"120","count":1},{"type":"string","value":"Elm","count":1},{"type":"number","value":"80","count":1}]}]}');
INSERT INTO profile_rows VALUES(12,'[]','{"bytes":58,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":2,"record_count":2,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[4],"value_count":4,"object_count":0,"array_count":0,"string_count":2,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":2,"optional_fields":0,"required_properties":4,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[1,1],"findings":[],"fields":[{"path":"id","name":"id","present":2,"absent":0,"present_rows":2,"absent_rows":0,"value_count":2,"object_count":0,"array_count":0,"string_count":0,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":2,"decimals":0,"longest":1,"min":1,"max":2,"spread":{"mean":1.5,"quartiles":[1.25,1.5,1.75]}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"number","value":"1","count":1},{"type":"number","value":"2","count":1}]},{"path":"name","name":"name","present":2,"absent":0,"present_rows":2,"absent_rows":0,"value_count":2,"object_count":0,"array_count":0,"string_count":2,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"strings":{"lengths":{"min":9,"max":10,"total":19}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"string","value":"Mill Pond","count":1},{"type":"string","value":"Long Water","count":1}]}]}');
INSERT INTO profile_rows VALUES(13,'[]','{"bytes":3,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":1,"record_count":1,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[1],"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":0,"optional_fields":0,"required_properties":0,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[{"path":"value","name":"value","present":1,"absent":0,"present_rows":1,"absent_rows":0,"value_count":1,"object_count":0,"array_count":0,"string_count":0,"number_count":1,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":false,"mixed":false,"numbers":{"integers":1,"decimals":0,"longest":1,"min":1,"max":1,"spread":{"mean":1.0,"quartiles":[1.0,1.0,1.0]}},"distinct":{"count":1,"exact":true},"sampled":1,"commonest":[{"type":"number","value":"1","count":1}]}]}');
INSERT INTO profile_rows VALUES(14,'[]','{"bytes":2,"layout":"document","encoding":"UTF-8","kind":"other","rows_path":null,"row_count":0,"record_count":0,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[0],"value_count":0,"object_count":0,"array_count":0,"string_count":0,"number_count":0,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":0,"optional_fields":0,"required_properties":0,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[],"findings":[],"fields":[]}');
INSERT INTO profile_rows VALUES(15,'[]','{"bytes":19,"layout":"document","encoding":"UTF-8","kind":"table","rows_path":null,"row_count":2,"record_count":2,"malformed_lines":0,"malformed_line_numbers":[],"deviations":[],"tree_level":0,"bulk_level":0,"values_by_level":[2],"value_count":2,"object_count":0,"array_count":0,"string_count":0,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"duplicate_keys":0,"duplicate_keys_is_lower_bound":false,"required_fields":1,"optional_fields":0,"required_properties":2,"optional_properties":0,"geojson":"none","map_paths":[],"max_paths_met":false,"max_depth_met":false,"paths_left_out":[],"stretches":[1,1],"findings":[],"fields":[{"path":"id","name":"id","present":2,"absent":0,"present_rows":2,"absent_rows":0,"value_count":2,"object_count":0,"array_count":0,"string_count":0,"number_count":2,"boolean_count":0,"null_count":0,"numeric_strings":0,"boolean_strings":0,"empty_strings":0,"required":true,"mixed":false,"numbers":{"integers":2,"decimals":0,"longest":1,"min":1,"max":2,"spread":{"mean":1.5,"quartiles":[1.25,1.5,1.75]}},"distinct":{"count":2,"exact":true},"sampled":2,"commonest":[{"type":"number","value":"1","count":1},{"type":"number","value":"2","count":1}]}]}');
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
) WITHOUT ROWID;
INSERT INTO field_rows VALUES(1,0,0,'fields',NULL,'fields',1,0,NULL,NULL,1,0,1,0,0,0,0,0,0,0,1,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(1,1,0,'fields[]',NULL,NULL,1,0,NULL,NULL,2,2,0,0,0,0,0,0,0,0,0,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(1,2,0,'fields[].id',NULL,'id',1,0,NULL,NULL,2,0,0,2,0,0,0,0,0,0,1,0,0,0,NULL,NULL,2);
INSERT INTO field_rows VALUES(1,3,0,'fields[].type',NULL,'type',1,0,NULL,NULL,2,0,0,2,0,0,0,0,0,0,1,0,0,0,NULL,NULL,2);
INSERT INTO field_rows VALUES(1,4,0,'records',NULL,'records',1,0,NULL,NULL,1,0,1,0,0,0,0,0,0,0,1,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(1,5,0,'records[]','value',NULL,1,0,2,0,2,0,2,0,0,0,0,0,0,0,0,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(1,6,0,'records[][]','value[]',NULL,1,0,2,0,4,0,0,2,2,0,0,0,0,0,0,1,2,0,1.0,2.0,4);
INSERT INTO field_rows VALUES(1,7,1,'records[][0]','_id','_id',1,0,2,0,2,0,0,0,2,0,0,0,0,0,1,0,2,0,1.0,2.0,2);
INSERT INTO field_rows VALUES(1,8,1,'records[][1]','town','town',1,0,2,0,2,0,0,2,0,0,0,0,0,0,1,0,0,0,NULL,NULL,2);
INSERT INTO field_rows VALUES(2,0,0,'items',NULL,'items',1,0,NULL,NULL,1,0,1,0,0,0,0,0,0,0,1,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(2,1,0,'items[]',NULL,NULL,1,0,NULL,NULL,2,2,0,0,0,0,0,0,0,0,0,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(2,2,0,'items[].id','id','id',1,0,2,0,2,0,0,0,2,0,0,0,0,0,1,0,2,0,1.0,2.0,2);
INSERT INTO field_rows VALUES(2,3,0,'has_more',NULL,'has_more',1,0,NULL,NULL,1,0,0,0,0,1,0,0,0,0,1,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(3,0,0,'b','b','b',1,0,1,0,1,0,0,0,1,0,0,0,0,0,1,0,1,0,1.0,1.0,1);
INSERT INTO field_rows VALUES(4,0,0,'type','type','type',1,0,1,0,1,0,0,1,0,0,0,0,0,0,1,0,0,0,NULL,NULL,1);
INSERT INTO field_rows VALUES(4,1,0,'title','title','title',1,0,1,0,1,0,0,1,0,0,0,0,0,0,1,0,0,0,NULL,NULL,1);
INSERT INTO field_rows VALUES(4,2,0,'status','status','status',1,0,1,0,1,0,0,0,1,0,0,0,0,0,1,0,1,0,503.0,503.0,1);
INSERT INTO field_rows VALUES(5,0,0,'type','type','type',1,0,1,0,1,0,0,1,0,0,0,0,0,0,1,0,0,0,NULL,NULL,1);
INSERT INTO field_rows VALUES(5,1,0,'coordinates','coordinates','coordinates',1,0,1,0,1,0,1,0,0,0,0,0,0,0,1,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(5,2,0,'coordinates[]','coordinates[]',NULL,1,0,1,0,2,0,0,0,2,0,0,0,0,0,0,0,0,2,8.5,47.399999999999998579,2);
INSERT INTO field_rows VALUES(6,0,0,'a','a','a',1,0,1,0,1,0,0,0,1,0,0,0,0,0,1,0,1,0,1.0,1.0,1);
INSERT INTO field_rows VALUES(7,0,0,'fee','fee','fee',2,0,2,0,2,0,0,2,0,0,0,2,0,0,1,0,0,0,NULL,NULL,2);
INSERT INTO field_rows VALUES(8,0,0,'c','c','c',1,0,1,0,1,0,0,0,1,0,0,0,0,0,1,0,1,0,1.0,1.0,1);
INSERT INTO field_rows VALUES(9,0,0,'results',NULL,'results',1,0,NULL,NULL,1,0,1,0,0,0,0,0,0,0,1,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(9,1,0,'results[]',NULL,NULL,1,0,NULL,NULL,1,1,0,0,0,0,0,0,0,0,0,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(9,2,0,'results[].id',NULL,'id',1,0,NULL,NULL,1,0,0,0,1,0,0,0,0,0,1,0,1,0,7.0,7.0,1);
INSERT INTO field_rows VALUES(9,3,0,'results[].lines',NULL,'lines',1,0,NULL,NULL,1,0,1,0,0,0,0,0,0,0,1,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(9,4,0,'results[].lines[]',NULL,NULL,1,0,NULL,NULL,3,3,0,0,0,0,0,0,0,0,0,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(9,5,0,'results[].lines[].n','n','n',1,0,3,0,3,0,0,0,3,0,0,0,0,0,1,0,3,0,1.0,3.0,3);
INSERT INTO field_rows VALUES(10,0,0,'id','id','id',1,0,1,0,1,0,0,0,1,0,0,0,0,0,1,0,1,0,1.0,1.0,1);
INSERT INTO field_rows VALUES(11,0,0,'value','value','value',3,0,3,0,3,0,3,0,0,0,0,0,0,0,0,0,0,0,NULL,NULL,NULL);
INSERT INTO field_rows VALUES(11,1,0,'value[]','value[]',NULL,3,0,3,0,6,0,0,4,2,0,0,0,0,0,0,1,2,0,80.0,120.0,6);
INSERT INTO field_rows VALUES(12,0,0,'id','id','id',2,0,2,0,2,0,0,0,2,0,0,0,0,0,1,0,2,0,1.0,2.0,2);
INSERT INTO field_rows VALUES(12,1,0,'name','name','name',2,0,2,0,2,0,0,2,0,0,0,0,0,0,1,0,0,0,NULL,NULL,2);
INSERT INTO field_rows VALUES(13,0,0,'value','value','value',1,0,1,0,1,0,0,0,1,0,0,0,0,0,0,0,1,0,1.0,1.0,1);
INSERT INTO field_rows VALUES(15,0,0,'id','id','id',2,0,2,0,2,0,0,0,2,0,0,0,0,0,1,0,2,0,1.0,2.0,2);
CREATE TABLE level_rows (
    document_id BIGINT NOT NULL,
    level BIGINT NOT NULL,
    value_count BIGINT NOT NULL,
    PRIMARY KEY (document_id, level)
) WITHOUT ROWID;
INSERT INTO level_rows VALUES(1,0,10);
INSERT INTO level_rows VALUES(1,1,4);
INSERT INTO level_rows VALUES(2,0,4);
INSERT INTO level_rows VALUES(2,1,2);
INSERT INTO level_rows VALUES(3,0,1);
INSERT INTO level_rows VALUES(4,0,3);
INSERT INTO level_rows VALUES(5,0,4);
INSERT INTO level_rows VALUES(6,0,1);
INSERT INTO level_rows VALUES(7,0,2);
INSERT INTO level_rows VALUES(8,0,1);
INSERT INTO level_rows VALUES(9,0,2);
INSERT INTO level_rows VALUES(9,1,5);
INSERT INTO level_rows VALUES(9,2,3);
INSERT INTO level_rows VALUES(10,0,1);
INSERT INTO level_rows VALUES(11,0,9);
INSERT INTO level_rows VALUES(12,0,4);
INSERT INTO level_rows VALUES(13,0,1);
INSERT INTO level_rows VALUES(14,0,0);
INSERT INTO level_rows VALUES(15,0,2);
CREATE TABLE family_rows (
    family_id TEXT PRIMARY KEY,
    fields TEXT NOT NULL
);
INSERT INTO family_rows VALUES('f4ea2e70','["id"]');
INSERT INTO family_rows VALUES('f5417cb8','["status","title","type"]');
INSERT INTO family_rows VALUES('f5f80036','["c"]');
INSERT INTO family_rows VALUES('f73d6995','["fee"]');
INSERT INTO family_rows VALUES('f79fe17e','["id","name"]');
INSERT INTO family_rows VALUES('f9cbd600','["town"]');
INSERT INTO family_rows VALUES('fa112dce','["a"]');
INSERT INTO family_rows VALUES('fc7a1d95','["b"]');
INSERT INTO family_rows VALUES('fd517916','["n"]');
CREATE TABLE family_member_rows (
    document_id BIGINT PRIMARY KEY,
    family_id TEXT NOT NULL,
    fields TEXT NOT NULL
);
INSERT INTO family_member_rows VALUES(1,'f9cbd600','["town"]');
INSERT INTO family_member_rows VALUES(2,'f4ea2e70','["id"]');
INSERT INTO family_member_rows VALUES(3,'fc7a1d95','["b"]');
INSERT INTO family_member_rows VALUES(4,'f5417cb8','["status","title","type"]');
INSERT INTO family_member_rows VALUES(6,'fa112dce','["a"]');
INSERT INTO family_member_rows VALUES(7,'f73d6995','["fee"]');
INSERT INTO family_member_rows VALUES(8,'f5f80036','["c"]');
INSERT INTO family_member_rows VALUES(9,'fd517916','["n"]');
INSERT INTO family_member_rows VALUES(10,'f4ea2e70','["id"]');
INSERT INTO family_member_rows VALUES(12,'f79fe17e','["id","name"]');
INSERT INTO family_member_rows VALUES(5,'d596a6e22ac56','[]');
INSERT INTO family_member_rows VALUES(11,'d3da8daadba8e','[]');
INSERT INTO family_member_rows VALUES(13,'d385bdc73acab','[]');
INSERT INTO family_member_rows VALUES(15,'f4ea2e70','["id"]');
INSERT INTO family_member_rows VALUES(14,'dd32396939ca7','[]');
CREATE TABLE baseline_rows (
    resource_key BIGINT NOT NULL,
    part BIGINT NOT NULL,
    member TEXT,
    document_id BIGINT,
    private BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (resource_key, part)
) WITHOUT ROWID;
INSERT INTO baseline_rows VALUES(2,0,NULL,12,0);
INSERT INTO baseline_rows VALUES(3,0,NULL,2,0);
INSERT INTO baseline_rows VALUES(4,0,'ponds.json',10,0);
INSERT INTO baseline_rows VALUES(5,0,'page.json',NULL,0);
INSERT INTO baseline_rows VALUES(6,0,NULL,11,0);
INSERT INTO baseline_rows VALUES(7,0,NULL,13,0);
INSERT INTO baseline_rows VALUES(8,0,NULL,12,0);
INSERT INTO baseline_rows VALUES(9,0,NULL,14,0);
INSERT INTO baseline_rows VALUES(10,0,NULL,9,0);
INSERT INTO baseline_rows VALUES(11,0,NULL,3,0);
INSERT INTO baseline_rows VALUES(12,0,NULL,7,0);
INSERT INTO baseline_rows VALUES(13,0,NULL,15,0);
INSERT INTO baseline_rows VALUES(14,0,NULL,6,0);
INSERT INTO baseline_rows VALUES(15,0,NULL,4,0);
INSERT INTO baseline_rows VALUES(16,0,NULL,5,0);
INSERT INTO baseline_rows VALUES(17,0,NULL,1,0);
INSERT INTO baseline_rows VALUES(18,0,NULL,12,0);
INSERT INTO baseline_rows VALUES(19,0,NULL,12,0);
INSERT INTO baseline_rows VALUES(21,0,NULL,8,0);
CREATE TABLE finding_rows (
    finding_id INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO finding_rows VALUES(1,'http://127.0.0.1:81',1,NULL,NULL,NULL,0,'broken','not_found','error',NULL,'HTTP 404 Not Found','Link to where the file is now, or remove the resource.',1,'open',1,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:52Z',NULL,1,0,'It is being moved.','9000-01-01T23:59:59Z');
INSERT INTO finding_rows VALUES(2,'http://127.0.0.1:81',5,'page.json',NULL,NULL,0,'broken','binary','error',NULL,'the compressed data is damaged: compression method not supported: 12','Publish JSON, or label the resource with the format that it has.',1,'open',1,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:52Z',NULL,1,0,NULL,NULL);
INSERT INTO finding_rows VALUES(3,'http://127.0.0.1:81',7,NULL,NULL,NULL,0,'broken','not_found','error',NULL,'HTTP 404 Not Found','Link to where the file is now, or remove the resource.',1,'fixed',2,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:51Z',1,0,NULL,NULL);
INSERT INTO finding_rows VALUES(4,'http://127.0.0.1:81',12,NULL,NULL,NULL,0,'quality','numbers_as_text','warning','fee','all 2 strings are numeric','Write them without quotes.',2,'open',1,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:52Z',NULL,1,0,NULL,NULL);
INSERT INTO finding_rows VALUES(5,'http://127.0.0.1:81',20,NULL,NULL,NULL,0,'broken','not_found','error',NULL,'HTTP 404 Not Found','Link to where the file is now, or remove the resource.',1,'fixed',2,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:51Z',1,0,NULL,NULL);
INSERT INTO finding_rows VALUES(6,'http://127.0.0.1:81',19,NULL,NULL,NULL,0,'broken','not_found','error',NULL,'HTTP 404 Not Found','Link to where the file is now, or remove the resource.',1,'open',2,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:52Z',NULL,1,0,NULL,NULL);
INSERT INTO finding_rows VALUES(7,'http://127.0.0.1:81',20,NULL,NULL,NULL,0,'broken','html','error',NULL,'a web page, not JSON','Link to the JSON itself, not to a page about it.',1,'open',2,'2027-01-04T13:13:51Z','2027-01-04T13:13:51Z','2027-01-04T13:13:52Z',NULL,1,0,NULL,NULL);
INSERT INTO finding_rows VALUES(8,'http://127.0.0.1:81',9,NULL,NULL,NULL,0,'change','row_count_collapsed','error',NULL,'the rows fell from 2 to 0','Check that the export ran to its end.',1,'new',4,'2027-01-04T13:13:52Z','2027-01-04T13:13:52Z','2027-01-04T13:13:52Z',NULL,1,0,NULL,NULL);
INSERT INTO finding_rows VALUES(9,'http://127.0.0.1:81',13,NULL,NULL,NULL,0,'change','field_removed','error','name','name (string) is gone','Restore the old shape, or tell the readers of this data and publish the new shape beside it.',1,'new',4,'2027-01-04T13:13:52Z','2027-01-04T13:13:52Z','2027-01-04T13:13:52Z',NULL,1,0,NULL,NULL);
INSERT INTO finding_rows VALUES(10,'http://127.0.0.1:81',18,NULL,NULL,NULL,0,'unreachable','server_error','error',NULL,'HTTP 500 Internal Server Error','Look for the error in the server''s log.',1,'new',4,'2027-01-04T13:13:52Z','2027-01-04T13:13:52Z','2027-01-04T13:13:52Z',NULL,1,0,NULL,NULL);
CREATE TABLE event_rows (
    run_id BIGINT NOT NULL,
    finding_id BIGINT NOT NULL,
    event TEXT NOT NULL,
    severity TEXT NOT NULL,
    happened_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (run_id, finding_id)
) WITHOUT ROWID;
INSERT INTO event_rows VALUES(1,1,'new','error','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(1,2,'new','error','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(1,3,'new','error','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(1,4,'new','warning','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(1,5,'new','error','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(2,3,'fixed','error','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(2,5,'fixed','error','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(2,6,'new','error','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(2,7,'new','error','2027-01-04T13:13:51Z');
INSERT INTO event_rows VALUES(4,8,'new','error','2027-01-04T13:13:52Z');
INSERT INTO event_rows VALUES(4,9,'new','error','2027-01-04T13:13:52Z');
INSERT INTO event_rows VALUES(4,10,'new','error','2027-01-04T13:13:52Z');
CREATE TABLE change_rows (
    change_id INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO change_rows VALUES(1,2,2,NULL,'resource_removed',NULL,NULL,NULL,0,0);
INSERT INTO change_rows VALUES(2,4,9,NULL,'row_count_collapsed',NULL,'2','0',1,0);
INSERT INTO change_rows VALUES(3,4,13,NULL,'field_removed','name','string',NULL,1,0);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('run_rows',4);
INSERT INTO sqlite_sequence VALUES('resource_rows',21);
INSERT INTO sqlite_sequence VALUES('entry_rows',21);
INSERT INTO sqlite_sequence VALUES('document_rows',15);
INSERT INTO sqlite_sequence VALUES('finding_rows',10);
INSERT INTO sqlite_sequence VALUES('change_rows',3);
CREATE INDEX run_rows_by_portal ON run_rows (portal, run_id);
CREATE INDEX check_rows_by_resource ON check_rows (resource_key, run_id);
CREATE INDEX family_member_rows_by_family ON family_member_rows (family_id);
CREATE INDEX finding_rows_by_resource ON finding_rows (resource_key);
CREATE INDEX finding_rows_by_change ON finding_rows (changed_in);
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
COMMIT;
