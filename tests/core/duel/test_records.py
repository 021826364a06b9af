import pytest

from bandit_core.duel import match
from bandit_core.duel.debrief import debrief
from bandit_core.duel.ladder import find_challenge
from bandit_core.duel.records import MatchResult, PersonalRecord, Records, entry_of, rating
from bandit_core.errors import InputError


def entry(identity, accuracy, won=False, challenge="close-call"):
    return MatchResult(match=identity, challenge=challenge, accuracy=accuracy, won=won)


def test_records_gather_from_two_windows_and_a_match_counts_once(tmp_path):
    one, two = Records(tmp_path / "new" / "r"), Records(tmp_path / "new" / "r")
    assert one.add(entry("a", 50)) and two.add(entry("b", 60, won=True))
    assert not one.add(entry("a", 100))
    assert one.by_challenge()["close-call"] == PersonalRecord(3, 2, 1, (50, 60))


@pytest.mark.parametrize(
    ("accuracies", "stars", "earned", "points", "progress"),
    [
        ((), 0, None, 0, "Play 3 deals for stars"),
        ((100, 98), 0, None, 66, "Deal 2 of 3 for stars: 99 so far"),
        ((100, 98, 85.5), 3, 3, 95, "Run of 3 complete: 95"),
        ((100, 98, 85), 2, 2, 94, "Run of 3 complete: 94"),
        ((0, 100, 100, 100), 1, None, 100, "Deal 1 of 3 for stars: 100 so far"),
        ((90, 90, 90, 0, 0, 30), 2, 0, 10, "Run of 3 complete: 10"),
        ((0, 0, 0, 60, 60, 60), 1, 1, 60, "Run of 3 complete: 60, your best yet"),
    ],
)
def test_stars_are_for_the_best_whole_run_and_the_rating_for_the_latest_deals(
    accuracies, stars, earned, points, progress
):
    record = PersonalRecord(3, accuracies=accuracies)
    assert (record.stars, record.just_earned, record.progress) == (stars, earned, progress)
    assert rating([record, PersonalRecord(5), record]) == 2 * points


def test_records_of_the_first_release_are_kept_apart_from_the_stars(tmp_path):
    old = (
        '\n{"match":"a","challenge":"close-call","score":100.0,"stars":3,"won":true}'
        '\n{"match":"b","challenge":"close-call","score":-12.5,"stars":0,"won":false}'
    )
    (records := Records(tmp_path / "r")).path.write_text(old)
    records.add(entry("c", 30))
    record = records.by_challenge()["close-call"]
    assert record == PersonalRecord(3, played=3, won=1, accuracies=(30,), earlier=(3, 100))
    assert (record.stars, record.rating) == (0, 10) and records.path.read_text().startswith(old)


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
