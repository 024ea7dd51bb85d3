import time
time.sleep(2)
print(sum(map(int, input().split())), "€")
