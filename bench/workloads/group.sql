SELECT sum(list_sort(cents)[len(cents) // 2 + 1])
FROM (SELECT list(column3) AS cents FROM read_csv('$data/orders.txt', header = false) GROUP BY column1);
