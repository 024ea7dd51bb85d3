/* Reads the commands `push N` and `pop`, and prints what is popped. */
#include <stdio.h>
#include <string.h>

#include "stack.h"

int main(void) {
    Stack *stack = stack_new();
    char command[8];
    int value, status = 0;
    while (status == 0 && scanf("%7s", command) == 1) {
        if (strcmp(command, "push") == 0 && scanf("%d", &value) == 1) {
            stack_push(stack, value);
        } else if (stack_pop(stack, &value)) {
            printf("%d\n", value);
        } else {
            fputs("the stack is empty\n", stderr);
            status = 1;
        }
    }
    stack_free(stack);
    return status;
}
