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

/* Whether the function has these parameters, and returns `result`, a whole number, or either. */
#define JUDGE_IS(result, ...) __builtin_types_compatible_p(__typeof__({{function}}), result(__VA_ARGS__))
#define JUDGE_WHOLE(...) (JUDGE_IS(int, __VA_ARGS__) || JUDGE_IS(unsigned, __VA_ARGS__) || JUDGE_IS(short, __VA_ARGS__) || \
    JUDGE_IS(long, __VA_ARGS__) || JUDGE_IS(long long, __VA_ARGS__) || JUDGE_IS(size_t, __VA_ARGS__))
#define JUDGE_VOID(...) JUDGE_IS(void, __VA_ARGS__)
#define JUDGE_ANY(...) (JUDGE_WHOLE(__VA_ARGS__) || JUDGE_VOID(__VA_ARGS__))

/* The forms of the grid, alone or after its two sizes. */
#define JUDGE_ALONE(test) (test(int (*)[3]) || test(const int (*)[3]) || test(int *) || test(const int *))
#define JUDGE_SIZED(test) (test(int, int, int (*)[3]) || test(int, int, const int (*)[3]))
#define JUDGE_ROWS_ALONE(test) (test(int **) || test(const int **))
#define JUDGE_ROWS_SIZED(test) (test(int, int, int **) || test(int, int, const int **))
#define JUDGE_SOME_FORM(test) (JUDGE_ALONE(test) || JUDGE_SIZED(test) || JUDGE_ROWS_ALONE(test) || JUDGE_ROWS_SIZED(test))

_Static_assert(JUDGE_SOME_FORM(JUDGE_ANY), "the function should be int f(int rows, int columns, int **s)");

int main(void) {
    static int judge_grid[3][3];
    int *judge_rows[3] = {judge_grid[0], judge_grid[1], judge_grid[2]};
    for (int judge_cell = 0; judge_cell < 9; judge_cell++) {
        if (scanf("%d", &judge_grid[judge_cell / 3][judge_cell % 3]) != 1) return 1;
    }
    void (*volatile judge_function)(void) = (void (*)(void)){{function}};
    void *judge_s = JUDGE_ALONE(JUDGE_ANY) || JUDGE_SIZED(JUDGE_ANY) ? (void *)judge_grid : (void *)judge_rows;
    int judge_cost = JUDGE_ALONE(JUDGE_ANY) || JUDGE_ROWS_ALONE(JUDGE_ANY)
        ? ((int (*)(void *))judge_function)(judge_s)
        : ((int (*)(int, int, void *))judge_function)(3, 3, judge_s);

    /* A function that returns nothing has printed its answer. */
    if (JUDGE_SOME_FORM(JUDGE_VOID)) return 0;
    return fprintf(fopen(getenv("JUDGE_RESULT"), "w"), "%d\n", judge_cost) < 0;
}
