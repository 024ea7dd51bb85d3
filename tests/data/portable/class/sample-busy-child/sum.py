import subprocess, sys
subprocess.run([sys.executable, "-c", "import time\nwhile time.process_time() < 2.5: pass"])
print(sum(map(int, input().split())), "€")
