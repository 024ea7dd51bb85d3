"""Asks for a height, and draws stairs of that height."""


def ask_for_height() -> int:
    while True:
        answer = input("Height: ")
        if answer.isdigit() and 1 <= int(answer) <= 8:
            return int(answer)


height = ask_for_height()
for step in range(1, height + 1):
    print(" " * (height - step) + "#" * step)
