import pytest
from fuzz import TARGETS, case


@pytest.mark.parametrize("target", TARGETS)
def test_mutated_input_gets_an_answer(target):
    for seed in range(150):
        text, call = case(target, seed)
        assert call(), text
