#!/usr/bin/env python3
"""Word count's reducer and combiner: sums the counts of each run of equal words."""
import sys
from itertools import groupby

pairs = (line.split(b"\t") for line in sys.stdin.buffer)
for word, run in groupby(pairs, key=lambda pair: pair[0]):
    sys.stdout.buffer.write(b"%s\t%d\n" % (word, sum(int(count) for _, count in run)))
