SELECT country, sum(quantity) FROM read_json('$data/sales.jsonl') WHERE price > 50 GROUP BY country ORDER BY country;
