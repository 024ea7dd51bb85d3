# Calls formingMagicSquare with the nine cells as its arguments, and the grid as its input.
judge_grid=$(cat)

# The student's own program finds no input, and cannot end the driver.
exit() { :; }
source "./$JUDGE_FILE" </dev/null >/dev/null
unset -f exit
set +eu

judge_cost=$(unset IFS; "$JUDGE_FUNCTION" $judge_grid <<<"$judge_grid")
judge_status=$?
# A function that prints nothing has returned its answer.
echo "${judge_cost:-$judge_status}" >"$JUDGE_RESULT"
