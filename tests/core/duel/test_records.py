import pytest

from bandit_core.duel import match
from bandit_core.duel.debrief import debrief
from bandit_core.duel.ladder import find_challenge
from bandit_core.duel.records import MatchResult, PersonalRecord, Records, entry_of
from bandit_core.errors import InputError


def entry(identity, score, stars=1, won=False):
    return MatchResult(match=identity, challenge="warm-up", score=score, stars=stars, won=won)


def test_records_gather_from_two_windows_and_a_match_counts_once(tmp_path):
    one, two = Records(tmp_path / "new" / "r"), Records(tmp_path / "new" / "r")
    assert not one.add(entry("a", 50, stars=3))
    assert two.add(entry("b", 60, won=True))
    assert not one.add(entry("a", 100))
    assert one.by_challenge() == {"warm-up": PersonalRecord(played=2, won=1, stars=3, best=60)}


def test_a_damaged_line_costs_only_itself(tmp_path):
    records = Records(tmp_path / "r")
    records.add(entry("a", 50))
    with records.path.open("ab") as file:
        file.write(b'\n\xff\x00\n{"match":"b","chall')
    records.add(entry("c", 70))
    assert [each.match for each in records.entries()] == ["a", "c"]


def test_a_record_that_cannot_be_saved_is_reported(tmp_path):
    with pytest.raises(InputError, match="cannot be saved"):
        Records(tmp_path).add(entry("a", 50))


@pytest.mark.parametrize(
    ("keys", "counts"),
    [
        ({"challenge": "warm-up"}, True),
        ({"challenge": "warm-up", "practice": True}, False),
        ({}, False),
    ],
)
def test_only_a_scored_fresh_deal_counts(keys, counts):
    game = match.start_duel(find_challenge("warm-up").deal(), **keys)
    while not game.finished:
        match.pull(game, 0)
    assert (entry_of(game, debrief(game)) is not None) == counts
