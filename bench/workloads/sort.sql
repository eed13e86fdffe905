COPY (SELECT line FROM lines('$data/text.txt') ORDER BY line) TO '$out' (HEADER false, QUOTE '');
