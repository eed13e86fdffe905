SELECT count(*) FROM lines('$data/text.txt');
