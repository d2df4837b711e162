PRAGMA journal_mode = wal;
PRAGMA application_id = 1735222637;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE actions (
    namespace TEXT NOT NULL, id TEXT NOT NULL, "action" TEXT NOT NULL, at INTEGER NOT NULL,
    commit_number INTEGER NOT NULL, fact_ids TEXT, episode_ids TEXT, details TEXT, author TEXT,
    run TEXT, outcome REAL
);
INSERT INTO "actions" VALUES('sample-namespace','a0066370703b2bc982a9385e','email',1798184430677038,13,'["f00000002000026135b","f0000000600002e1dd5"]','["im_8721ad40ca859c8a8c816539","ep_ecdc3b7efb246ec9890b"]',NULL,NULL,NULL,1.0);
CREATE TABLE claims (
    namespace TEXT NOT NULL, episode_id TEXT NOT NULL, subject_id TEXT NOT NULL,
    subject TEXT NOT NULL, predicate TEXT, object_id TEXT NOT NULL, object TEXT NOT NULL,
    said INTEGER NOT NULL, t_valid INTEGER, t_invalid INTEGER, latest INTEGER,
    valid_precision TEXT, invalid_precision TEXT, implied_end INTEGER NOT NULL,
    "temporary" INTEGER NOT NULL, span_start INTEGER, span_end INTEGER, subject_said TEXT,
    object_said TEXT, confidence REAL, extractor TEXT, author TEXT, run TEXT, memory_type TEXT,
    state TEXT, why TEXT, origin TEXT NOT NULL, id TEXT NOT NULL, lane TEXT NOT NULL,
    position INTEGER NOT NULL, created INTEGER NOT NULL, expired INTEGER
);
INSERT INTO "claims" VALUES('sample-namespace','im_e966ff6c4226a5e244d4332b','e_8c3723ac2be0a966c541','Acme','main_contact','e_bbc51ea5332c538197fa','Marcus',1736060400000000,1736060400000000,NULL,NULL,NULL,NULL,0,0,0,24,NULL,NULL,1.0,'words',NULL,NULL,NULL,NULL,NULL,'c00000002000006135b','c00000002000006135b','e_8c3723ac2be0a966c541/15c7ee8c68df/',1736060400000000,2,NULL);
INSERT INTO "claims" VALUES('sample-namespace','im_c27c45d11250a939cf7a72e0','e_8c3723ac2be0a966c541','Acme','main_contact','e_453f3a80245b86eaf2e5','Dana',1798184430608279,1744243200000000,NULL,NULL,'day',NULL,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'c00000002000016135b','c00000002000016135b','e_8c3723ac2be0a966c541/15c7ee8c68df/',1744243200000000,2,5);
INSERT INTO "claims" VALUES('sample-namespace','im_8721ad40ca859c8a8c816539','e_8c3723ac2be0a966c541','Acme','headcount','e_431d23236a0cbd0b2b7c','40',1798184430608280,-14256000000000,NULL,NULL,'day',NULL,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'c00000002000026135b','c00000002000026135b','e_8c3723ac2be0a966c541/22cfef29e045/',-14256000000000,2,NULL);
INSERT INTO "claims" VALUES('sample-namespace','im_fb6b7d50ad14faf8e8108dc9','e_453f3a80245b86eaf2e5','Dana','works_at','e_8c3723ac2be0a966c541','Acme',1798184430608281,1704067200000000,NULL,NULL,'year',NULL,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'c00000002000036135b','c00000002000036135b','e_453f3a80245b86eaf2e5/c3b37022ec61/',1704067200000000,2,NULL);
INSERT INTO "claims" VALUES('sample-namespace','ep_ecdc3b7efb246ec9890b','e_8c3723ac2be0a966c541','Acme','main_contact','e_453f3a80245b86eaf2e5','Dana',1798184430623601,1744588800000000,NULL,NULL,'day',NULL,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'c000000050000023720','c000000050000023720','e_8c3723ac2be0a966c541/15c7ee8c68df/',1744588800000000,5,NULL);
INSERT INTO "claims" VALUES('sample-namespace','ep_680b03345d9396a723b9','e_8c3723ac2be0a966c541','Acme','main_contact','e_fc8572abef2763e498a2','Bo',1798184430627413,1748736000000000,1749427200000000,NULL,'day','day',0,1,NULL,NULL,NULL,NULL,NULL,NULL,'agent','r1',NULL,NULL,NULL,'c0000000600000e1dd5','c0000000600000e1dd5','e_8c3723ac2be0a966c541/15c7ee8c68df/',-62135596800000001,6,NULL);
INSERT INTO "claims" VALUES('sample-namespace','ep_2e521cdb02f1147f5d98','e_453f3a80245b86eaf2e5','Dana',NULL,'e_8c3723ac2be0a966c541','Acme',1798184430629119,NULL,1756684800000000,NULL,NULL,'day',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'c00000007000005a8a0','c00000007000005a8a0','e_453f3a80245b86eaf2e5/pair/e_8c3723ac2be0a966c541',1756684800000000,7,NULL);
INSERT INTO "claims" VALUES('sample-namespace','ep_f1a965790a89a5dd303e','e_8c3723ac2be0a966c541','Acme','door_code','e_d8cc0cbfeb7fd9b463df','7',1798184430635354,1798184430635354,NULL,NULL,NULL,NULL,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'c0000000900000aa268','c0000000900000aa268','e_8c3723ac2be0a966c541/9eece4984797/e_d8cc0cbfeb7fd9b463df',1798184430635354,9,10);
INSERT INTO "claims" VALUES('sample-namespace','ep_f1a965790a89a5dd303e','e_8c3723ac2be0a966c541','Acme','door_code','e_d8cc0cbfeb7fd9b463df','7',1798184430635354,1798184430635354,NULL,NULL,NULL,NULL,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'forgotten','forgotten: private','c0000000900000aa268','c0000000a0000031e13','e_8c3723ac2be0a966c541/9eece4984797/e_d8cc0cbfeb7fd9b463df',1798184430635354,10,NULL);
INSERT INTO "claims" VALUES('sample-namespace','ep_8c004003b7ae4d7d3172','e_8c3723ac2be0a966c541','Acme','rumoured_buyer','e_ba04036cc6761e9c0959','Corvo',1798184430643017,1798184430643017,NULL,NULL,NULL,NULL,0,0,NULL,NULL,NULL,NULL,0.1,NULL,NULL,NULL,NULL,'quarantined','its confidence, 0.1, is below 0.5','c0000000b00000eac11','c0000000b00000eac11','e_8c3723ac2be0a966c541/2452a090fd79/e_ba04036cc6761e9c0959',1798184430643017,11,NULL);
INSERT INTO "claims" VALUES('sample-namespace2b3a92a890de','ep_8f0d0a759082e7be5caa','e_8c3723ac2be0a966c541','Acme','main_contact','e_91008bcaecb542dfa007','Noor',1798184430646096,1759276800000000,NULL,NULL,'day',NULL,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'c0000000c0000029ed5','c0000000c0000029ed5','e_8c3723ac2be0a966c541/15c7ee8c68df/',1759276800000000,12,NULL);
CREATE TABLE commits (
    namespace TEXT NOT NULL, id INTEGER NOT NULL, stamp INTEGER NOT NULL, kind TEXT NOT NULL,
    token TEXT NOT NULL, author TEXT, run TEXT, reason TEXT, replayed INTEGER NOT NULL,
    details TEXT, PRIMARY KEY (namespace, id)
) WITHOUT ROWID;
INSERT INTO "commits" VALUES('sample-namespace',1,1798184430608281,'episode','4f979cf2912351c8',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',2,1798184430612451,'add','6135b2908160a267',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',3,1798184430618348,'episode','866a6a281789adce',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',4,1798184430619894,'add','83dcffdc3ce009fe',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',5,1798184430623601,'correct','237207fdf3073f45',NULL,NULL,'the letter',0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',6,1798184430627413,'add','e1dd50a39bf1474f','agent','r1',NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',7,1798184430629119,'add','5a8a0a8d246bf617',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',8,1798184430631376,'alias','7c18affcb934dad1',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',9,1798184430635354,'add','aa2680129d7e7f5d',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',10,1798184430637711,'forget','31e130129b97e08a',NULL,NULL,'private',0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',11,1798184430643017,'add','eac11548bf30f3da',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',12,1798184430646096,'branch','29ed58b2c09f1cd9',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',13,1798184430651273,'pin','9b3e7a894fb2d17a',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace',14,1798184430683348,'outcome','1670cede5462a8ab',NULL,NULL,NULL,0,NULL);
INSERT INTO "commits" VALUES('sample-namespace2b3a92a890de',12,1798184430646096,'add','29ed58b2c09f1cd9',NULL,NULL,NULL,0,NULL);
CREATE TABLE entities (
    namespace TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, loose TEXT, kind TEXT,
    created INTEGER NOT NULL, PRIMARY KEY (namespace, id)
) WITHOUT ROWID;
INSERT INTO "entities" VALUES('sample-namespace','e_431d23236a0cbd0b2b7c','40',NULL,'value',2);
INSERT INTO "entities" VALUES('sample-namespace','e_453f3a80245b86eaf2e5','Dana','dana',NULL,2);
INSERT INTO "entities" VALUES('sample-namespace','e_8c3723ac2be0a966c541','Acme','acme',NULL,2);
INSERT INTO "entities" VALUES('sample-namespace','e_ba04036cc6761e9c0959','Corvo','corvo',NULL,11);
INSERT INTO "entities" VALUES('sample-namespace','e_bbc51ea5332c538197fa','Marcus','marcus',NULL,2);
INSERT INTO "entities" VALUES('sample-namespace','e_d8cc0cbfeb7fd9b463df','7',NULL,'value',9);
INSERT INTO "entities" VALUES('sample-namespace','e_fc8572abef2763e498a2','Bo','bo',NULL,6);
INSERT INTO "entities" VALUES('sample-namespace2b3a92a890de','e_91008bcaecb542dfa007','Noor','noor',NULL,12);
CREATE TABLE episodes (
    namespace TEXT NOT NULL, id TEXT NOT NULL, seq INTEGER NOT NULL, created INTEGER NOT NULL,
    t_created INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, at INTEGER NOT NULL,
    digest TEXT NOT NULL, zone TEXT, speaker TEXT, thread TEXT, author TEXT, run TEXT,
    metadata TEXT, memory_type TEXT, confidence REAL, todo TEXT, extracted INTEGER, details TEXT,
    masks TEXT, changed INTEGER
);
INSERT INTO "episodes" VALUES('sample-namespace','im_e966ff6c4226a5e244d4332b',1048576,1,1798184430608281,'text','Acme main_contact Marcus',1736060400000000,'8cbe2cf7f9060652','+02:00',NULL,NULL,NULL,NULL,'{"a": [1]}',NULL,NULL,NULL,2,NULL,NULL,NULL);
INSERT INTO "episodes" VALUES('sample-namespace','im_c27c45d11250a939cf7a72e0',2097153,2,1798184430612451,'fact','Acme main contact Dana',1798184430608279,'08bf9cb864a02791',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "episodes" VALUES('sample-namespace','im_8721ad40ca859c8a8c816539',2097154,2,1798184430612451,'fact','Acme headcount 40',1798184430608280,'6624851d9ae11b00',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "episodes" VALUES('sample-namespace','im_fb6b7d50ad14faf8e8108dc9',2097155,2,1798184430612451,'fact','Dana works at Acme',1798184430608281,'ed47ffbdf8b9b88d',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "episodes" VALUES('sample-namespace','im_5fc7d58f3049bf6ef4c18a58',3145728,3,1798184430618348,'text','a broken text',1798184430618348,'f723c1031309975c',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'failed',NULL,'{"error": "RuntimeError: the model fell over"}',NULL,NULL);
INSERT INTO "episodes" VALUES('sample-namespace','ep_ecdc3b7efb246ec9890b',5242880,5,1798184430623601,'correction','Corrected: Acme main contact Dana (the letter)',1798184430623601,'1c87914d5cfb60d4',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"withdrew": [["im_c27c45d11250a939cf7a72e0", "c00000002000016135b"]], "kept": []}',NULL,NULL);
INSERT INTO "episodes" VALUES('sample-namespace','ep_680b03345d9396a723b9',6291456,6,1798184430627413,'fact','Acme main contact Bo',1798184430627413,'7d53fd9df07997b0',NULL,NULL,NULL,'agent','r1',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "episodes" VALUES('sample-namespace','ep_2e521cdb02f1147f5d98',7340032,7,1798184430629119,'ending','Dana has left Acme',1798184430629119,'ca4e723f3cc23519',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "episodes" VALUES('sample-namespace','ep_f1a965790a89a5dd303e',9437184,9,1798184430635354,'fact','Acme door code 7',1798184430635354,'4fa9a2ebb8036b78',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[["forgotten:c0000000900000aa268",0,16,10,0]]',10);
INSERT INTO "episodes" VALUES('sample-namespace','ep_74ea27ada3f0ea1befa2',10485760,10,1798184430637711,'ruling','forgotten: private',1798184430637711,'e45017e59d5536fc',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"states": [["ep_f1a965790a89a5dd303e", "c0000000900000aa268", null, null, "forgotten"]], "masks": [["ep_f1a965790a89a5dd303e", "forgotten:c0000000900000aa268", 0, 16, true]]}','[["ruling",0,18,10,0]]',10);
INSERT INTO "episodes" VALUES('sample-namespace','ep_8c004003b7ae4d7d3172',11534336,11,1798184430643017,'fact','Acme rumoured buyer Corvo',1798184430643017,'ade650afc5bff050',NULL,NULL,NULL,NULL,NULL,NULL,NULL,0.1,NULL,NULL,NULL,'[["held:its confidence, 0.1, is below 0.5",0,25,11,0],["quarantined:c0000000b00000eac11",0,25,11,0]]',11);
INSERT INTO "episodes" VALUES('sample-namespace2b3a92a890de','ep_8f0d0a759082e7be5caa',12582912,12,1798184430646096,'fact','Acme main contact Noor',1798184430646096,'a43db5d28e2c836d',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE facts (
    namespace TEXT NOT NULL, id TEXT NOT NULL, lane TEXT NOT NULL, subject_id TEXT NOT NULL,
    subject TEXT NOT NULL, predicate TEXT NOT NULL, object_id TEXT NOT NULL, object TEXT NOT NULL,
    text TEXT NOT NULL, t_valid INTEGER NOT NULL, t_invalid INTEGER, t_created INTEGER NOT NULL,
    created INTEGER NOT NULL, links TEXT, t_expired INTEGER, expired INTEGER, changed INTEGER
);
INSERT INTO "facts" VALUES('sample-namespace','f00000002000006135b','e_8c3723ac2be0a966c541/15c7ee8c68df/','e_8c3723ac2be0a966c541','Acme','main_contact','e_bbc51ea5332c538197fa','Marcus','Acme main contact Marcus',1736060400000000,1744243200000000,1798184430612451,2,'[["source","c00000002000006135b","im_e966ff6c4226a5e244d4332b",2,0],["closer","c00000002000016135b","im_c27c45d11250a939cf7a72e0",2,0]]',1798184430623601,5,5);
INSERT INTO "facts" VALUES('sample-namespace','f00000002000016135b','e_8c3723ac2be0a966c541/15c7ee8c68df/','e_8c3723ac2be0a966c541','Acme','main_contact','e_453f3a80245b86eaf2e5','Dana','Acme main contact Dana',1744243200000000,NULL,1798184430612451,2,'[["source","c00000002000016135b","im_c27c45d11250a939cf7a72e0",2,0]]',1798184430623601,5,5);
INSERT INTO "facts" VALUES('sample-namespace','f00000002000026135b','e_8c3723ac2be0a966c541/22cfef29e045/','e_8c3723ac2be0a966c541','Acme','headcount','e_431d23236a0cbd0b2b7c','40','Acme has a headcount of 40',-14256000000000,NULL,1798184430612451,2,'[["source","c00000002000026135b","im_8721ad40ca859c8a8c816539",2,0]]',NULL,NULL,NULL);
INSERT INTO "facts" VALUES('sample-namespace','f00000002000036135b','e_453f3a80245b86eaf2e5/c3b37022ec61/','e_453f3a80245b86eaf2e5','Dana','works_at','e_8c3723ac2be0a966c541','Acme','Dana works at Acme',1704067200000000,NULL,1798184430612451,2,'[["source","c00000002000036135b","im_fb6b7d50ad14faf8e8108dc9",2,0]]',1798184430629119,7,7);
INSERT INTO "facts" VALUES('sample-namespace','f000000050000023720','e_8c3723ac2be0a966c541/15c7ee8c68df/','e_8c3723ac2be0a966c541','Acme','main_contact','e_bbc51ea5332c538197fa','Marcus','Acme main contact Marcus',1736060400000000,1744588800000000,1798184430623601,5,'[["source","c00000002000006135b","im_e966ff6c4226a5e244d4332b",5,0],["closer","c000000050000023720","ep_ecdc3b7efb246ec9890b",5,0]]',NULL,NULL,NULL);
INSERT INTO "facts" VALUES('sample-namespace','f000000050000123720','e_8c3723ac2be0a966c541/15c7ee8c68df/','e_8c3723ac2be0a966c541','Acme','main_contact','e_453f3a80245b86eaf2e5','Dana','Acme main contact Dana',1744588800000000,NULL,1798184430623601,5,'[["source","c000000050000023720","ep_ecdc3b7efb246ec9890b",5,0]]',1798184430627413,6,6);
INSERT INTO "facts" VALUES('sample-namespace','f0000000600000e1dd5','e_8c3723ac2be0a966c541/15c7ee8c68df/','e_8c3723ac2be0a966c541','Acme','main_contact','e_453f3a80245b86eaf2e5','Dana','Acme main contact Dana',1744588800000000,1748736000000000,1798184430627413,6,'[["source","c000000050000023720","ep_ecdc3b7efb246ec9890b",6,0],["closer","c0000000600000e1dd5","ep_680b03345d9396a723b9",6,0]]',NULL,NULL,NULL);
INSERT INTO "facts" VALUES('sample-namespace','f0000000600001e1dd5','e_8c3723ac2be0a966c541/15c7ee8c68df/','e_8c3723ac2be0a966c541','Acme','main_contact','e_fc8572abef2763e498a2','Bo','Acme main contact Bo',1748736000000000,1749427200000000,1798184430627413,6,'[["source","c0000000600000e1dd5","ep_680b03345d9396a723b9",6,0],["closer","c0000000600000e1dd5","ep_680b03345d9396a723b9",6,0]]',NULL,NULL,NULL);
INSERT INTO "facts" VALUES('sample-namespace','f0000000600002e1dd5','e_8c3723ac2be0a966c541/15c7ee8c68df/','e_8c3723ac2be0a966c541','Acme','main_contact','e_453f3a80245b86eaf2e5','Dana','Acme main contact Dana',1749427200000000,NULL,1798184430627413,6,'[["source","c000000050000023720","ep_ecdc3b7efb246ec9890b",6,0]]',NULL,NULL,NULL);
INSERT INTO "facts" VALUES('sample-namespace','f00000007000005a8a0','e_453f3a80245b86eaf2e5/c3b37022ec61/','e_453f3a80245b86eaf2e5','Dana','works_at','e_8c3723ac2be0a966c541','Acme','Dana works at Acme',1704067200000000,1756684800000000,1798184430629119,7,'[["source","c00000002000036135b","im_fb6b7d50ad14faf8e8108dc9",7,0],["closer","c00000007000005a8a0","ep_2e521cdb02f1147f5d98",7,0]]',NULL,NULL,NULL);
INSERT INTO "facts" VALUES('sample-namespace','f0000000900000aa268','e_8c3723ac2be0a966c541/9eece4984797/e_d8cc0cbfeb7fd9b463df','e_8c3723ac2be0a966c541','Acme','door_code','e_d8cc0cbfeb7fd9b463df','7','Acme door code 7',1798184430635354,NULL,1798184430635354,9,'[["source","c0000000900000aa268","ep_f1a965790a89a5dd303e",9,0],["forgotten","c0000000900000aa268","ep_f1a965790a89a5dd303e",10,0]]',NULL,NULL,10);
CREATE TABLE heads (
    namespace TEXT PRIMARY KEY, "commit" INTEGER NOT NULL, stamp INTEGER,
    revision INTEGER NOT NULL, catalog INTEGER NOT NULL, vectors INTEGER NOT NULL,
    epoch INTEGER NOT NULL, embedder TEXT, replayed INTEGER NOT NULL, restoring INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO "heads" VALUES('sample-namespace',14,1798184430683348,21,21,19,0,'lengths',0,0);
CREATE TABLE notes (
    namespace TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, revision INTEGER
);
INSERT INTO "notes" VALUES('sample-namespace','predicate:main_contact','{"name": "main_contact", "cardinality": "one", "affiliation": false, "phrase": null}',1);
INSERT INTO "notes" VALUES('sample-namespace','predicate:headcount','{"name": "headcount", "cardinality": "one", "affiliation": false, "phrase": "{subject} has a headcount of {object}"}',3);
INSERT INTO "notes" VALUES('sample-namespace','predicate:works_at','{"name": "works_at", "cardinality": "one", "affiliation": true, "phrase": "{subject} works at {object}"}',3);
INSERT INTO "notes" VALUES('sample-namespace','width:lengths','3',4);
INSERT INTO "notes" VALUES('sample-namespace','snapshot:early','{"commit": 4, "at": 1798184430621216}',7);
INSERT INTO "notes" VALUES('sample-namespace','name:e_9d06872d5dc086d37073','[[8, ["e_8c3723ac2be0a966c541"]]]',11);
INSERT INTO "notes" VALUES('sample-namespace','predicate:door_code','{"name": "door_code", "cardinality": "many", "affiliation": false, "phrase": null}',12);
INSERT INTO "notes" VALUES('sample-namespace','setting:policy','{"min_confidence": 0.5, "require_provenance": false, "trusted_authors": null, "untrusted_authors": [], "approval_predicates": [], "reviewers": [], "quarantine_instructions": false, "quarantine_disputes": false, "redact_secrets": false, "lifetimes": {"working": "P1D", "tool_result": "P7D"}}',14);
INSERT INTO "notes" VALUES('sample-namespace','predicate:rumoured_buyer','{"name": "rumoured_buyer", "cardinality": "many", "affiliation": false, "phrase": null}',15);
INSERT INTO "notes" VALUES('sample-namespace','branch:draft','{"scope": "sample-namespace\u001f2b3a92a890de", "base": 11, "revision": 16, "at": 1798184430645143}',16);
INSERT INTO "notes" VALUES('sample-namespace','pin:0000000d','[[13, ["e_8c3723ac2be0a966c541", "headcount"]]]',18);
INSERT INTO "notes" VALUES('sample-namespace','setting:last_outcome','14',21);
INSERT INTO "notes" VALUES('sample-namespace','outcome:0000000e','[14, "a0066370703b2bc982a9385e", 1.0]',NULL);
CREATE TABLE vectors (
    namespace TEXT NOT NULL, id INTEGER NOT NULL, width INTEGER NOT NULL, digests BLOB NOT NULL,
    data BLOB NOT NULL
);
INSERT INTO "vectors" VALUES('sample-namespace',4,3,X'E5E295E130316E46615563E734C8E53A',X'7F0B057F1005');
INSERT INTO "vectors" VALUES('sample-namespace',19,3,X'B09D1C7ED8A563C6FA5B577F72AB9BA818816CF736E314DDC3CA3F329B4B34A98004D90912A6E6AD2FE11F20768AC45F',X'7F140A7F18087F15077F11067F13067F1805');
CREATE INDEX commits_stamp ON commits (namespace, stamp);
CREATE UNIQUE INDEX episodes_id ON episodes (namespace, id);
CREATE INDEX episodes_seq ON episodes (namespace, seq);
CREATE INDEX episodes_thread ON episodes (namespace, thread, seq) WHERE thread IS NOT NULL;
CREATE INDEX episodes_author ON episodes (namespace, author) WHERE author IS NOT NULL;
CREATE INDEX episodes_run ON episodes (namespace, run) WHERE run IS NOT NULL;
CREATE INDEX episodes_todo ON episodes (namespace, todo) WHERE todo IS NOT NULL;
CREATE INDEX episodes_changed ON episodes (namespace, changed) WHERE changed IS NOT NULL;
CREATE INDEX entities_loose ON entities (namespace, loose) WHERE loose IS NOT NULL;
CREATE UNIQUE INDEX claims_id ON claims (namespace, id);
CREATE INDEX claims_lane ON claims (namespace, lane, position);
CREATE INDEX claims_episode_id ON claims (namespace, episode_id);
CREATE INDEX claims_state ON claims (namespace, state) WHERE state IS NOT NULL;
CREATE INDEX claims_expired ON claims (namespace, expired) WHERE expired IS NOT NULL;
CREATE UNIQUE INDEX facts_id ON facts (namespace, id);
CREATE INDEX facts_lane ON facts (namespace, lane, t_valid);
CREATE INDEX facts_object_id ON facts (namespace, object_id);
CREATE INDEX facts_changed ON facts (namespace, changed) WHERE changed IS NOT NULL;
CREATE UNIQUE INDEX notes_id ON notes (namespace, id);
CREATE INDEX notes_revision ON notes (namespace, revision) WHERE revision IS NOT NULL;
CREATE UNIQUE INDEX vectors_id ON vectors (namespace, id);
CREATE UNIQUE INDEX actions_id ON actions (namespace, id);
COMMIT;
