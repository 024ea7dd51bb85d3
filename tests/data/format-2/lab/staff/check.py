import sys
output, golden = (open(path).read().split() for path in sys.argv[2:4])
if output != golden:
    sys.exit("wrong answer")
