from stack import Stack


def test_a_new_stack_is_empty():
    assert len(Stack(3)) == 0


def test_what_is_pushed_is_popped():
    stack = Stack(3)
    stack.push(4)
    assert stack.pop() == 4
