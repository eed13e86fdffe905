#!/usr/bin/env python3
"""Word count's mapper for goshell streaming: prints each word, a tab and 1."""
import sys

for line in sys.stdin.buffer:
    sys.stdout.buffer.writelines(word + b"\t1\n" for word in line.split())
