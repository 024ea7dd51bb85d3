"""Prints each student's score, and the verdicts of their cases, from a report.json."""

import json
import sys

for student in json.load(sys.stdin)["students"]:
    work = student["problems"][0]
    verdicts = [case["verdict"] for case in work["cases"]]
    print(student["id"], student.get("score"), work["status"], *verdicts)
