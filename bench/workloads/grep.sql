SELECT count(*) FROM lines('$data/text.txt') WHERE contains(line, 'river');
