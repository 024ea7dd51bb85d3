import threading, time
threads = [threading.Thread(target=time.sleep, args=[1]) for _ in range(40)]
for thread in threads:
    thread.start()
print(sum(map(int, input().split())), "€")
