import pytest
from words import count, most_common


@pytest.mark.parametrize("text, times", [("to be", 1), ("to be or not to be", 2)])
def test_count(text, times):
    assert count(text)["be"] == times


def test_case_is_ignored():
    """Upper and lower case are the same word."""
    assert count("Rain rain") == {"rain": 2}


def test_most_common():
    assert most_common("one two two") == "two"
