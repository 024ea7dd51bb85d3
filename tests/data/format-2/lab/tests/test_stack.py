import unittest

import stack


class StackTest(unittest.TestCase):
    def test_push(self):
        """It adds at the end."""
        self.assertEqual(stack.push([1], 2), [1, 2])

    def test_pop(self):
        self.assertEqual(stack.pop([1, 2]), [1])
