kept = bytearray(b"x") * (300 << 20)
print(sum(map(int, input().split())), "€")
