# Wrong: it checks only one diagonal.
def is_magic(a):
    n = round(len(a) ** 0.5)
    total = n * (n * n + 1) // 2
    lines = [a[i * n:(i + 1) * n] for i in range(n)]
    lines += [a[i::n] for i in range(n)]
    lines += [a[::n + 1]]
    return all(sum(line) == total for line in lines)


def permute(a, idx, all_magic):
    n = round(len(a) ** 0.5)
    if idx and idx % n == 0 and sum(a[idx - n:idx]) != n * (n * n + 1) // 2:
        return
    if idx == len(a):
        if is_magic(a):
            all_magic.append(a[:])
        return
    for i in range(idx, len(a)):
        a[idx], a[i] = a[i], a[idx]
        permute(a, idx + 1, all_magic)
        a[idx], a[i] = a[i], a[idx]


def main():
    n = int(input())
    all_magic = []
    permute(list(range(1, n * n + 1)), 0, all_magic)
    for square in all_magic:
        print(square)


if __name__ == "__main__":
    main()
