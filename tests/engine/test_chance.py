"""Published games are verified against these numbers, so they may never change.

They were worked out apart from the engine, as in
`printf '3/light dice/0' | openssl dgst -sha256 -hmac sagarmatha`, modulo the bound.
"""

import pytest

from engine import SecretChance
from engine.chance import Draw, fingerprint, sample

SECRET = "sagarmatha"


def numbers(secret=SECRET, turn=3, purpose="light dice", bound=1_000_000):
    return SecretChance(secret).numbers(turn, purpose, [bound] * 3)


def test_numbers_are_the_hmac_of_turn_purpose_and_index():
    assert numbers() == (142776, 816947, 464429)
    assert numbers(bound=6) == (4, 3, 1)


def test_the_fingerprint_is_the_sha256_of_the_secret():
    assert fingerprint(SECRET) == "a2f3de98701807475bd841454379735e9d95db92652242a47d3a13f06be1221b"


@pytest.mark.parametrize("change", [{"secret": "other"}, {"turn": 4}, {"purpose": "dark dice"}])
def test_another_secret_turn_or_purpose_gives_other_numbers(change):
    assert set(numbers(**change)).isdisjoint(numbers())


def test_a_rewind_brings_the_same_dice_whatever_was_drawn_in_between():
    chance = SecretChance(SECRET)
    first = chance.numbers(3, "light dice", [6, 6, 6])

    chance.numbers(3, "resupply", [5, 4])

    assert chance.numbers(3, "light dice", [6, 6, 6]) == first


def test_every_draw_is_recorded():
    chance = SecretChance(SECRET)

    chance.numbers(3, "light dice", [6, 6])
    chance.numbers(4, "resupply", [1])

    assert chance.draws == [Draw(3, "light dice", (6, 6), (4, 3)), Draw(4, "resupply", (1,), (0,))]


def test_a_sample_takes_each_item_from_those_still_left():
    # The three hashes are 6 modulo 10, 3 modulo 9 and 5 modulo 8.
    assert sample(SecretChance(SECRET), 3, "light dice", "abcdefghij", 3) == ["g", "d", "h"]


def test_a_sample_of_everything_is_a_shuffle():
    items = list(range(96))

    shuffled = sample(SecretChance(SECRET), 0, "cubes", items, 96)

    assert sorted(shuffled) == items != shuffled
