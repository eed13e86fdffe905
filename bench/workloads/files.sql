SELECT sum(len(string_split(line, ' '))) FROM lines('$data/files/*');
