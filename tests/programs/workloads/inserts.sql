CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, kind INTEGER, price REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 150000)
INSERT INTO items SELECT i, 'item' || (i * 7919 % 150001), i % 97, i * 0.25 FROM n;
CREATE INDEX by_name ON items (name);
SELECT count(*), sum(b.price) FROM items a JOIN items b ON b.name = 'item' || a.id;
SELECT kind, max(name) FROM items GROUP BY kind ORDER BY 2 LIMIT 3;
