echo 1..1
grep -q "def push" stack.py && echo "ok 1 - has push"
