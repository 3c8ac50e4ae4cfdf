import pytest

from tests.support.fuzz_targets import SEEDS


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
def test_each_fuzz_target_takes_its_own_seeds(target):
    seeds = SEEDS[target]()
    assert seeds
    for seed in seeds:
        target(seed.encode())
