class Stack:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.items: list[int] = []

    def push(self, item: int) -> None:
        if len(self.items) >= self.capacity:
            raise OverflowError("the stack is full")
        if item not in self.items:
            self.items.append(item)

    def pop(self) -> int:
        if not self.items:
            raise IndexError("the stack is empty")
        return self.items.pop()

    def peek(self) -> int:
        return self.items[-1]

    def __len__(self) -> int:
        return len(self.items)
