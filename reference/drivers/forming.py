"""Calls formingMagicSquare(s), with s a list of three lists."""

import sys

import judge_harness

grid = [[int(word) for word in line.split()] for line in sys.stdin if line.strip()]
judge_harness.answer(judge_harness.load()(grid))
