"""Counts the words of a text."""


def count(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def most_common(text: str) -> str:
    counts = count(text)
    if not counts:
        raise ValueError("there are no words")
    return min(counts, key=lambda word: (-counts[word], word))
