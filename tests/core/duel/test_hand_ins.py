import io
import os
import tarfile
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from bandit_core.duel import hand_ins
from bandit_core.duel.marking import mark_games
from bandit_core.duel.report import marks_json, save_marks
from bandit_core.game.saved import save_game


@pytest.fixture
def game(duel, tmp_path_factory):
    def played_by(name):
        save_game(duel([2, 2], name=name), path := tmp_path_factory.mktemp("game") / "a.bandit")
        return path.read_bytes()

    return played_by


@pytest.fixture
def mark(tmp_path):
    def write_and_mark(files):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        return mark_games([tmp_path])

    return write_and_mark


def zipped(files, packing=ZIP_DEFLATED):
    with ZipFile(data := io.BytesIO(), "w", packing) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, contents in files.items():
            (info := tarfile.TarInfo(name)).size = len(contents)
            archive.addfile(info, io.BytesIO(contents))
    return data.getvalue()


def test_tar_files_are_searched_as_zip_files_are(game, mark):
    al, site = game("Al"), zipped({"bo.TGZ": tarred({"./week 1/李.bandit": game("Bo")})})
    files = {"al.tar.gz": tarred({"a.bandit": al, "a.pdf": b""}), "al/a.bandit": al}
    marks = mark(files | {"site.zip": site, "cy.tar": tarred({"a.bandit": game("Cy")}, "w")})
    assert {each.name: each.file.short for each in marks.ranked} == {
        "Al": "al/a.bandit",
        "Bo": "site.zip/bo.TGZ/week 1/李.bandit",
        "Cy": "cy.tar/a.bandit",
    }
    assert [each.kind for each in marks.skipped] == ["copy", "file"] and not marks.flagged


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "cannot be read"),
        (tarred({"a.bandit": b"x"})[:-9], "cannot be read"),
        (tarred({"a.pdf": bytes(20_001)}), "too large"),
    ],
    ids=range(3),
)
def test_a_bad_tar_file_is_flagged(game, mark, monkeypatch, data, cause):
    monkeypatch.setattr(hand_ins, "MAX_MEMBER_BYTES", 20_000)
    marks = mark({"bad.tar.gz": data, "good.tgz": tarred({"al.bandit": game("Al")})})
    [bad] = marks.flagged
    assert cause in bad.remarks and [each.name for each in marks.ranked] == ["Al"]


def test_every_hand_in_is_found_and_the_rest_is_named(game, mark, tmp_path):
    (tmp_path / "Gus").mkdir()
    site = {
        "Bo_17_assignsubmission_file/game.BANDIT": game("Bo"),
        "Cy_18_assignsubmission_file/work.zip": zipped({"week 1\\game.bandit": game("Cy")}),
        "../李雷.bandit": game("李雷"),
        "Fay/report.pdf": b"%PDF",
        "__MACOSX/Bo/._game.bandit": b"",
    }
    files = {"a/b/c/d/game.bandit": game("Al"), "site.zip": zipped(site), ".DS_Store": b""}
    marks = mark(files | {"di.bandit.zip": game("Di"), "ed.7z": b"7z"})
    assert {each.name: each.file.short for each in marks.ranked} == {
        "Al": "a/b/c/d/game.bandit",
        "Bo": "site.zip/Bo_17_assignsubmission_file/game.BANDIT",
        "Cy": "site.zip/Cy_18_assignsubmission_file/work.zip/week 1/game.bandit",
        "Di": "di.bandit.zip",
        "李雷": "site.zip/李雷.bandit",
    }
    assert not marks.flagged
    assert {each.short for each in marks.skipped} == {"Gus", "ed.7z", "site.zip/Fay/report.pdf"}
    assert len(marks_json(marks)["skipped"]) == 3
    save_marks(marks, tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_text("utf-8").count(",skipped,") == 3


def test_nameless_games_are_told_apart_by_their_folders(game, mark):
    marks = mark({"al/game.bandit": game("You"), "bo/game.bandit": game("You")})
    assert [each.name for each in marks.ranked] == ["al/game", "bo/game"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"], ids=["macOS", "Windows"])
def test_a_name_in_a_zip_file_keeps_its_accents(game, mark, encoding):
    written = "José".encode(encoding)
    data = zipped({f"{'#' * len(written)}/a.bandit": game("Al")})
    marks = mark({"site.zip": data.replace(b"#" * len(written) + b"/a", written + b"/a")})
    assert [each.file.short for each in marks.ranked] == ["site.zip/José/a.bandit"]


def test_a_zip_file_beside_its_unpacked_folder_makes_no_duplicates(game, mark, tmp_path):
    data = game("Al")
    marks = mark({"site.zip": zipped({"al.bandit": data}), "site/al.bandit": data})
    assert [each.file.short for each in marks.ranked] == ["site/al.bandit"]
    assert marks.skipped[0].reason == "Its unpacked copy, site/al.bandit, is scored."
    assert len(mark_games([tmp_path / "site.zip"]).ranked) == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK", "cannot be read"),
        (zipped({"a.bandit": bytes(20_001)}), "too large"),
        (zipped({f"{n}.bandit": bytes(20_000) for n in range(3)}), "may unpack to"),
        (zipped({f"{n}.txt": b"" for n in range(11)}), "at most 10 files"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}), "3 deep"),
        (zipped({"a.bandit": b"x"}, ZIP_BZIP2), "unusual way"),
        (zipped({"a.bandit": b"x"}, 0).replace(b"banditx", b"bandity"), "is damaged"),
    ],
    ids=range(7),
)
def test_a_bad_zip_file_is_flagged_and_the_rest_are_scored(game, mark, monkeypatch, data, cause):
    for limit, value in {"MEMBER_BYTES": 20_000, "UNPACKED_BYTES": 50_000, "MEMBERS": 10}.items():
        monkeypatch.setattr(hand_ins, f"MAX_{limit}", value)
    marks = mark({"bad.zip": data, "good.zip": zipped({"al.bandit": game("Al")})})
    [bad] = marks.flagged
    assert cause in bad.remarks and [each.name for each in marks.ranked] == ["Al"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and FIFOs")
def test_a_fifo_or_a_circle_of_links_holds_up_nobody(game, mark, tmp_path):
    os.mkfifo(tmp_path / "pipe.bandit")
    (tmp_path / "again").symlink_to(tmp_path)
    marks = mark({"al.bandit": game("Al")})
    assert [(each.name, each.rank) for each in marks.games] == [("Al", 1), ("pipe", None)]
