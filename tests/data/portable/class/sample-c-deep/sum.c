#include <stdio.h>

static int count(int n) {
    volatile char frame[100] = {1};
    return n == 0 ? 0 : count(n - 1) + frame[0];
}

int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) == 2) printf("%d €\n", a + b + count(200000) - 200000);
}
