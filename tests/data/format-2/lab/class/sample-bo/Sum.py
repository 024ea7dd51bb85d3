import sys


def total(numbers):
    return numbers[0] + numbers[1]


if __name__ == "__main__":
    answer = total([int(word) for word in input().split()])
    print("Sum:", answer)
    if sys.argv[1:]:
        open("out.txt", "w").write(f"{answer}\n")
        print("saved", file=sys.stderr)
