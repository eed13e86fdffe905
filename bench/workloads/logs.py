import re
from datetime import datetime

entry = re.compile(r'^(\S+) \S+ \S+ \[([^\]]+)\] "(\S+) (\S+) [^"]*" (\d{3}) (\d+)')

def parse(line):
    m = entry.match(line)
    return datetime.strptime(m[2], "%d/%b/%Y:%H:%M:%S %z").hour, int(m[6])

served = sc.textFile(data + "/access.log").map(parse).reduceByKey(lambda a, b: a + b)
for hour, size in served.sortByKey().collect():
    print(hour, size)
