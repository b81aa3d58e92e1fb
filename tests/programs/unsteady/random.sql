CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, made TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
INSERT INTO items SELECT i, hex(randomblob(4)), datetime('now') FROM n;
CREATE INDEX by_name ON items (name);
SELECT min(name) FROM items;
