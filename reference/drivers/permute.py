"""Calls permute(a, idx, all_magic). The squares may be stored, returned or printed."""

import os
import re
import sys
import tempfile

import judge_harness

numbers = [int(word) for word in sys.stdin.read().split()]
permute = judge_harness.load()

stored = []  # type: list[list[int]]
with tempfile.TemporaryFile("w+") as printed:
    os.dup2(printed.fileno(), 1)
    returned = permute(numbers[1:], numbers[0], stored)
    sys.stdout.flush()
    printed.seek(0)
    lists = re.findall(r"[\[(]\d+(?:, \d+)+[\])]", printed.read())

squares = stored or (returned if isinstance(returned, list) else []) or lists
cells = [re.findall(r"\d+", one) if isinstance(one, str) else one for one in squares]
judge_harness.answer("\n".join("[" + ", ".join(map(str, one)) + "]" for one in cells))
