# Sample: wrong, since it drops the signs.
input()
print(sum(abs(int(word)) for word in input().split()))
