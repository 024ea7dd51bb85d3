#ifndef STACK_H
#define STACK_H

#include <stdbool.h>

typedef struct Stack Stack;

Stack *stack_new(void);
void stack_push(Stack *stack, int value);
/* Returns false if the stack is empty. */
bool stack_pop(Stack *stack, int *value);
void stack_free(Stack *stack);

#endif
