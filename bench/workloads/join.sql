SELECT c.column2 AS country, sum(o.column3)
FROM read_csv('$data/orders.txt', header = false) o
JOIN read_csv('$data/customers.txt', header = false) c ON o.column1 = c.column0
GROUP BY country ORDER BY country;
