# Wrong: it only makes the rows add up.
print(sum(abs(sum(map(int, input().split())) - 15) for _ in range(3)))
