import sum as work
print(work.total([int(word) for word in input().split()]))
