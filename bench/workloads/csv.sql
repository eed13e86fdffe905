SELECT country, sum(quantity) FROM read_csv('$data/sales.csv') WHERE price > 50 GROUP BY country ORDER BY country;
