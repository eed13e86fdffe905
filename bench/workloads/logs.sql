SELECT hour(strptime(m.time[:20], '%d/%b/%Y:%H:%M:%S')) AS hour, sum(m.size::BIGINT)
FROM (SELECT regexp_extract(line, '^(\S+) \S+ \S+ \[([^\]]+)\] "(\S+) (\S+) [^"]*" (\d{3}) (\d+)',
                            ['host', 'time', 'method', 'path', 'status', 'size']) AS m
      FROM lines('$data/access.log'))
GROUP BY hour ORDER BY hour;
