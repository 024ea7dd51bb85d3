#!/usr/bin/env python3
"""Measures `judge similar` beside Dolos and copydetect, for the figures in docs/similarity.md.

Usage: benches/similarity.py CORPUS [ranking | flags | speed ...]

CORPUS has a folder for each task, with one Java or Python file for each author who solved it alone.
Run it where `npm install @dodona/dolos-lib` has been run, with these from PyPI: copydetect,
tree-sitter, tree-sitter-java and tree-sitter-python.
"""

import csv
import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import copydetect
from disguise import DEPTHS, disguised
from measure import JUDGE, PROJECT, run, usage_of_judge

# By the two files' stems, sorted.
Scores = dict[tuple[str, ...], float]
Tasks = list[list[Path]]

ROUNDS = 2
SHORTEST = 200


def pair(a: str, b: str) -> tuple[str, ...]:
    return tuple(sorted([Path(a).stem, Path(b).stem]))


def similar(folder: Path, *options: str) -> list[str]:
    return [JUDGE, "similar", str(folder / "class"), "--out", str(folder / "out"), *options]


def rows_of_judge(folder: Path, *options: str) -> list[dict[str, str]]:
    run(similar(folder, *options), folder)
    with (folder / "out/similarity.csv").open() as table:
        return list(csv.DictReader(table))


def by_judge(folder: Path) -> Scores:
    rows = rows_of_judge(folder, "--all")
    return {pair(row["a"], row["b"]): float(row["score"]) for row in rows}


def dolos(folder: Path) -> list[str]:
    return ["node", str(PROJECT / "benches/dolos.mjs"), str(folder / "class")]


def by_dolos(folder: Path) -> Scores:
    """It leaves out the pairs that have nothing in common."""
    rows = json.loads(subprocess.check_output(dolos(folder)))
    names = [file.name for file in (folder / "class").iterdir()]
    none = {pair(a, b): 0.0 for a, b in itertools.combinations(names, 2)}
    return none | {pair(a, b): score or 0.0 for a, b, score in rows}


def by_copydetect(folder: Path) -> Scores:
    """With its default thresholds, and the higher of a pair's two shares."""
    files = sorted((folder / "class").iterdir())
    prints = {file.name: copydetect.CodeFingerprint(str(file), 25, 1) for file in files}
    return {
        pair(a, b): float(max(copydetect.compare_files(prints[a], prints[b])[1]))
        for a, b in itertools.combinations(prints, 2)
    }


TOOLS: dict[str, Callable[[Path], Scores]] = {
    "judge": by_judge,
    "Dolos": by_dolos,
    "copydetect": by_copydetect,
}


def write_class(folder: Path, files: dict[str, str]) -> Path:
    (folder / "class").mkdir(parents=True)
    for name, text in files.items():
        (folder / "class" / name).write_text(text)
    return folder


def read(file: Path) -> str:
    return file.read_text(errors="replace")


def class_with_copies(task: list[Path], size: int, copied: list[int], seed: str) -> dict[str, str]:
    """`copied` gives, for each copy, whose work it is of. A name starts with that number."""
    chance, suffix = random.Random(seed), task[0].suffix
    texts = [text for text in map(read, task) if len(text) >= SHORTEST]
    chance.shuffle(texts)
    size = min(size, len(texts) - 1)
    files = {f"{n}-own{suffix}": text for n, text in enumerate(texts[:size])}
    for k, (n, depth) in enumerate(zip(copied, itertools.cycle(DEPTHS), strict=False)):
        host = chance.choice(texts[size:])
        files[f"{n}-{depth}-{k}{suffix}"] = disguised(texts[n], suffix, depth, host, chance)
    return files


def area_under_curve(scores: Scores) -> float:
    """The chance that a pair with one origin is above a pair with two."""
    groups: dict[bool, list[float]] = {True: [], False: []}
    for (a, b), score in scores.items():
        groups[a.split("-")[0] == b.split("-")[0]].append(score)
    wins = (
        (copy > other) + (copy == other) / 2 for copy in groups[True] for other in groups[False]
    )
    return statistics.fmean(wins)


def ranking(tasks: Tasks, scratch: Path) -> None:
    print(f"| Mean AUC | {' | '.join(TOOLS)} |\n|---|---|---|---|")
    settings = {
        "30 students, and a copy at each depth: all pairs": (30, list(range(6)), False),
        "16 students, and 24 copies of one: the pairs with that one": (16, [0] * 24, True),
    }
    for number, (name, (size, copied, is_of_source)) in enumerate(settings.items()):
        areas: dict[str, list[float]] = {tool: [] for tool in TOOLS}
        for task, round in itertools.product(tasks, range(ROUNDS)):
            seed = f"{task[0].parent.name}-{number}-{round}"
            folder = write_class(scratch / seed, class_with_copies(task, size, copied, seed))
            for tool, score in TOOLS.items():
                scores = score(folder).items()
                kept = {two: one for two, one in scores if not is_of_source or "0-own" in two}
                areas[tool].append(area_under_curve(kept))
        means = " | ".join(f"{statistics.fmean(areas[tool]):.3f}" for tool in TOOLS)
        print(f"| {name} | {means} |", flush=True)


def flags(tasks: Tasks, scratch: Path) -> None:
    """Also lists the pairs, since some authors in any corpus have copied after all."""
    for size, rounds in [(30, 5), (300, 1)]:
        students, flagged, pairs = 0, 0, Counter[str]()
        for task, round in itertools.product(tasks, range(rounds)):
            if len(task) < 0.9 * size:
                continue
            seed = f"{task[0].parent.name}-{size}-{round}"
            chosen = random.Random(seed).sample(task, min(size, len(task)))
            rows = rows_of_judge(write_class(scratch / seed, {f.name: read(f) for f in chosen}))
            students += len(chosen)
            flagged += len({row[side] for row in rows for side in "ab"})
            pairs.update(f"{task[0].parent.name} {row['a']} {row['b']}" for row in rows)
        print(f"Classes of {size}: {flagged} of {students} students flagged: {dict(pairs)}")
    found: dict[int, list[bool]] = {depth: [] for depth in DEPTHS}
    for task, round in itertools.product(tasks, range(5)):
        seed = f"{task[0].parent.name}-copies-{round}"
        files = class_with_copies(task, 30, list(range(6)), seed)
        rows = rows_of_judge(write_class(scratch / seed, files))
        for n, depth in enumerate(DEPTHS):
            wanted = pair(f"{n}-own", f"{n}-{depth}-{n}")
            found[depth].append(any(pair(row["a"], row["b"]) == wanted for row in rows))
    print("Copies flagged, by depth:", *(f"{statistics.fmean(f):.0%}" for f in found.values()))


def speed(tasks: Tasks, scratch: Path) -> None:
    """Each student has solutions to several tasks in one file of about 300 lines."""
    pools = [list(map(read, task)) for task in tasks if task[0].suffix == ".py"]
    chance = random.Random(0)

    def student() -> str:
        text = ""
        for pool in itertools.cycle(pools):
            text += chance.choice(pool) + "\n"
            if text.count("\n") >= 280:
                break
        return text

    small, large = (
        write_class(scratch / str(size), {f"{n}.py": student() for n in range(size)})
        for size in (300, 3000)
    )
    ours = statistics.median(run(similar(small), small) for _ in range(3))
    theirs = run(dolos(small), Path.cwd())
    print(f"300 students: Dolos over judge, {theirs:.1f} s / {ours:.2f} s = {theirs / ours:.0f}×")
    seconds, peak, _ = usage_of_judge(similar(large), large)
    print(f"3,000 over 300: {seconds:.1f} s / {ours:.2f} s = {seconds / ours:.1f}×, {peak:.0f} MB")


PARTS = {"ranking": ranking, "flags": flags, "speed": speed}

if __name__ == "__main__":
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=PROJECT, check=True)
    corpus = [sorted(task.resolve().iterdir()) for task in sorted(Path(sys.argv[1]).iterdir())]
    for wanted in sys.argv[2:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[wanted](corpus, Path(folder))
