import sys


def total(numbers):
    return sum(numbers)


if __name__ == "__main__":
    answer = total([int(word) for word in input().split()])
    print(answer)
    if sys.argv[1:]:
        open("out.txt", "w").write(f"{answer}\n")
        print("saved", file=sys.stderr)
