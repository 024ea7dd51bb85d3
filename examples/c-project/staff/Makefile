CFLAGS = -std=c11 -Wall

stack: main.o stack.o
	$(CC) -o $@ $^

main.o stack.o: stack.h
