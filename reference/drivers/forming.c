/* Calls formingMagicSquare(rows, columns, s), or a form of it that takes only the grid. */
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define main student_main
#include "{{file}}"
#undef main

/* Whether the function has these parameters and returns `result`. */
#define JUDGE_IS(result, ...) __builtin_types_compatible_p(__typeof__({{function}}), result(__VA_ARGS__))
#define JUDGE_TAKES(...) (JUDGE_IS(int, __VA_ARGS__) || JUDGE_IS(long, __VA_ARGS__) || JUDGE_IS(void, __VA_ARGS__))
#define JUDGE_CALL(parameters, ...) ((int (*) parameters)judge_function)(__VA_ARGS__)

int main(void) {
    static int judge_grid[3][3];
    int *judge_rows[3] = {judge_grid[0], judge_grid[1], judge_grid[2]};
    for (int judge_cell = 0; judge_cell < 9; judge_cell++) {
        if (scanf("%d", &judge_grid[judge_cell / 3][judge_cell % 3]) != 1) return 1;
    }
    void (*volatile judge_function)(void) = (void (*)(void)){{function}};
    int judge_cost;
    if (JUDGE_TAKES(int (*)[3])) judge_cost = JUDGE_CALL((void *), judge_grid);
    else if (JUDGE_TAKES(int **)) judge_cost = JUDGE_CALL((void *), judge_rows);
    else if (JUDGE_TAKES(int, int, int (*)[3])) judge_cost = JUDGE_CALL((int, int, void *), 3, 3, judge_grid);
    else judge_cost = JUDGE_CALL((int, int, void *), 3, 3, judge_rows);

    /* A function that returns nothing has printed its answer. */
    if (JUDGE_IS(void, int (*)[3]) || JUDGE_IS(void, int **) || JUDGE_IS(void, int, int, int **) ||
        JUDGE_IS(void, int, int, int (*)[3]))
        return 0;
    return fprintf(fopen(getenv("JUDGE_RESULT"), "w"), "%d\n", judge_cost) < 0;
}
