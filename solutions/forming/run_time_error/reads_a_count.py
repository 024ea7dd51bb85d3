# Crashes: it expects a count before the grid.
print(int(input()))
