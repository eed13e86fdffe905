SELECT word, count(*) AS n
FROM (SELECT unnest(string_split(line, ' ')) AS word FROM lines('$data/text.txt'))
WHERE word <> '' GROUP BY word ORDER BY n DESC LIMIT 10;
