import pytest
from stack import Stack


def holding(*items: int) -> Stack:
    stack = Stack(capacity=2)
    for item in items:
        stack.push(item)
    return stack


def test_the_last_in_is_the_first_out() -> None:
    assert holding(1, 2).pop() == 2


def test_a_peek_takes_nothing() -> None:
    stack = holding(1, 2)
    assert (stack.peek(), len(stack)) == (2, 2)


def test_a_full_stack_refuses() -> None:
    with pytest.raises(OverflowError):
        holding(1, 2, 3)


def test_an_empty_stack_refuses() -> None:
    with pytest.raises(IndexError):
        holding().pop()


def test_equal_items_are_both_kept() -> None:
    assert len(holding(7, 7)) == 2
