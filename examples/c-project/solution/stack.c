#include <stdlib.h>

#include "stack.h"

struct Stack {
    int *items;
    int size, room;
};

Stack *stack_new(void) {
    return calloc(1, sizeof(Stack));
}

void stack_push(Stack *stack, int value) {
    if (stack->size == stack->room) {
        stack->room = 2 * stack->room + 4;
        stack->items = realloc(stack->items, stack->room * sizeof(int));
    }
    stack->items[stack->size++] = value;
}

bool stack_pop(Stack *stack, int *value) {
    if (stack->size == 0) {
        return false;
    }
    *value = stack->items[--stack->size];
    return true;
}

void stack_free(Stack *stack) {
    free(stack->items);
    free(stack);
}
