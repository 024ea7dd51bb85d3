#  File: MagicSquare.py
#  Description:
#  Student Name:
#  Student UT EID:
#  Partner Name:
#  Partner UT EID:
#  Course Name: CS 313E
#  Unique Number:
#  Date Created:
#  Date Last Modified:


def is_magic(a: list[int]) -> bool:
    """Whether the flat list `a`, a permutation of 1..n*n for any n, is a magic square."""
    return False


def permute(a: list[int], idx: int, all_magic: list[list[int]]) -> None:
    """Permutes `a` from position `idx` on, and adds each magic result to `all_magic`.

    Abandon a permutation as soon as a finished row has the wrong sum.
    """


def main() -> None:
    """Reads n, and prints every magic square of that order as a list, one to a line."""


if __name__ == "__main__":
    main()
