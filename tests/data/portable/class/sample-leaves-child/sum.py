import subprocess, sys
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
print(sum(map(int, input().split())), "€")
