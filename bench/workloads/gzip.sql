SELECT sum(len(string_split(line, ' '))) FROM lines('$data/text.txt.gz');
