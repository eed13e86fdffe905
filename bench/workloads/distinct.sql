SELECT count(DISTINCT word) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM lines('$data/text.txt'));
