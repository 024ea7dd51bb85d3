# Fills the cells in an order that forces most of them.
def is_magic(a):
    n = round(len(a) ** 0.5)
    total = n * (n * n + 1) // 2
    lines = [a[i * n:(i + 1) * n] for i in range(n)]
    lines += [a[i::n] for i in range(n)]
    lines += [a[::n + 1], a[n - 1:-1:n - 1]]
    return all(sum(line) == total for line in lines)


def plan(n, idx):
    """Orders the open cells so that lines close early.

    Each step is a cell and, if it ends a line, the line's other cells.
    """
    lines = [range(i * n, (i + 1) * n) for i in range(n)]
    lines += [range(i, n * n, n) for i in range(n)]
    lines += [range(0, n * n, n + 1), range(n - 1, n * n - 1, n - 1)]
    lines.sort(key=lambda line: line.step not in (n - 1, n + 1))
    todo, steps = set(range(idx, n * n)), []
    while todo:
        line = min((line for line in lines if todo & set(line)),
                   key=lambda line: len(todo & set(line)))
        cell = min(todo & set(line))
        todo.remove(cell)
        closed = [[c for c in line if c != cell] for line in lines
                  if cell in line and not todo & set(line)]
        steps.append((cell, closed))
    return steps


def permute(a, idx, all_magic):
    n = round(len(a) ** 0.5)
    total = n * (n * n + 1) // 2
    steps, grid, left = plan(n, idx), a[:], set(a[idx:])
    value_at = grid.__getitem__

    def fill(k):
        if k == len(steps):
            if is_magic(grid):
                all_magic.append(grid[:])
            return
        cell, closed = steps[k]
        choices = left
        for line in closed:
            choices = choices & {total - sum(map(value_at, line))}
        for value in sorted(choices):
            grid[cell] = value
            left.remove(value)
            fill(k + 1)
            left.add(value)

    fill(0)


def main():
    n = int(input())
    all_magic = []
    permute(list(range(1, n * n + 1)), 0, all_magic)
    for square in all_magic:
        print(square)


if __name__ == "__main__":
    main()
