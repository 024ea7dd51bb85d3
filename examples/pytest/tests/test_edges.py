import pytest
from words import most_common


def test_no_words():
    with pytest.raises(ValueError):
        most_common(" ")


def test_a_tie_goes_to_the_first_in_the_alphabet():
    assert most_common("pear apple") == "apple"
