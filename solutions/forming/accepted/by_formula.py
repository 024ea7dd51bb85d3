# Every magic square of order 3 is fixed by its first two cells.
from itertools import permutations

grid = list(map(int, open(0).read().split()))
squares = [
    (a, b, 15 - a - b, 20 - 2 * a - b, 5, 2 * a + b - 10, a + b - 5, 10 - b, 10 - a)
    for a, b in permutations(range(1, 10), 2)
]
squares = [square for square in squares if sorted(square) == list(range(1, 10))]
print(min(sum(abs(x - y) for x, y in zip(grid, square)) for square in squares))
