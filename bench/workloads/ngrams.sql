WITH split AS (SELECT string_split(lower(line), ' ') AS words FROM lines('$data/text.txt')),
bigrams AS (SELECT unnest(words[:-2]) AS a, unnest(words[2:]) AS b FROM split)
SELECT count(*) FROM (SELECT a, b FROM bigrams GROUP BY a, b HAVING count(*) >= 5);
