"""Prints one input, which depends only on the seed that is its argument."""

import random
import sys

random.seed(int(sys.argv[1]))
numbers = [int(200 * random.random()) - 100 for _ in range(1 + int(20 * random.random()))]
print(len(numbers))
print(*numbers)
