"""Exits 0 if the input is n, then a line of n numbers from -100 to 100."""

import sys

lines = sys.stdin.read().splitlines()
numbers = [int(word) for word in lines[-1].split()]
if len(lines) != 2 or not 0 < int(lines[0]) == len(numbers) or max(map(abs, numbers)) > 100:
    sys.exit("expected n, then a line of n numbers from -100 to 100")
