COPY (SELECT upper(line) FROM lines('$data/text.txt')) TO '$out' (HEADER false, QUOTE '');
