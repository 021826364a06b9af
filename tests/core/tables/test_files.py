from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_core.errors import InputError
from bandit_core.limits import MAX_FILE_BYTES
from bandit_core.tables import read_table

LOG = {"machine": "ad_id", "reward": "paid"}
CLEAN = "ad_id,place,paid\nA,1,1.5\nB,2,0\nA,1,2\n"
TALLIES = {"A": {1.5: 1, 2: 1}, "B": {0: 1}}
ROWS = [["ad_id", "paid"], ["A", 1.5], ["B", 0], ["A", 2]]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n") + ",,,\n",
        CLEAN.replace("\n", "\n\n  \n"),
        CLEAN.replace("ad_id,place,paid", " Ad ID ,Place,PAID "),
        CLEAN.replace("\nA,1,2", "\n a\u200b ,1,2"),
        "Spring test, second week\n\n" + CLEAN,
        "Exported:,2024-03-01\nRows:,3\n,,\n" + CLEAN,
        "Who,,What\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Test, March\nBy Al, Bo\n" + CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",1,", ",X11; Linux,").replace(",2,", ",iPad; iOS,"),
        CLEAN + "Total,4,3.5\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(read, text):
    assert read(text, **LOG) == TALLIES


def test_rows_are_numbered_as_a_spreadsheet_does_despite_line_breaks_in_cells(refusal):
    assert "row 3, column B" in refusal('ad_id,paid\n"two\nlines",1\nB,x\n', **LOG)


def test_a_misspelt_column_gets_the_nearest_name(refusal):
    message = refusal(CLEAN, machine="ad_id", reward="payd")
    assert 'reward: there is no column "payd". Did you mean "paid"?' in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("ad_id,paid\n", "no rows below the column names"),
        ("ad_id paid\nA 1\n", "Separate the columns"),
        ("ad_id,paid,paid\nA,1,2\nB,1,2\n", 'columns B and C are both called "paid"'),
        ('ad_id,paid\nA,1\n"B,2\nC,3\n', "row 3: this row cannot be split"),
        ("ad_id,paid\nA,1\nB,1,234\n", 'row 3, column C: "234" lies beyond'),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff", "cannot be read as text"),
    ],
)
def test_a_broken_file_gets_its_cause(refusal, text, cause):
    assert cause in refusal(text, **LOG)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"machine": "ad_id"}, "reward: name this column too"),
        ({"machine": "ad_id", "trials": "place"}, "successes: name this column too"),
        (LOG | {"trials": "place"}, "not both"),
        (LOG | {"replay": True}, "replay: this is for a wide table"),
        (LOG | {"decimal": "point"}, 'decimal: write "." or ","'),
        (LOG | {"sheet": "Data"}, "only a workbook has sheets"),
        ({"machine": "paid", "reward": "paid"}, "both machine and reward"),
    ],
)
def test_keys_that_do_not_go_together(refusal, keys, cause):
    assert cause in refusal(CLEAN, **keys)


def test_a_missing_file_a_folder_and_a_file_past_the_limit(refusal, tmp_path):
    assert "gone.csv: the table cannot be opened" in refusal(tmp_path / "gone.csv")
    assert "cannot be opened" in refusal(tmp_path)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert "the limit for a table is 200 MB" in refusal(tmp_path / "huge.csv")


@given(
    text=st.text('ab10 ,;."\n\t%', max_size=40),
    keys=st.sampled_from(
        [{}, {"machine": "a", "reward": "b"}, {"machine": "a", "trials": "b", "successes": "c"}]
    ),
    header=st.sampled_from(["", "a,b\n", "a,b,c\nx,5,1\ny,4,2\n"]),
)
def test_any_text_gives_machines_or_a_message(read, text, keys, header):
    try:
        found = read(header + text, **keys)
    except InputError as error:
        assert str(error).startswith("table.csv")
    else:
        assert len(found) >= 2 and all(found.values())


def test_a_workbook_reads_like_text(read, workbook):
    assert read(workbook(Data=[["Spring test"], [], *ROWS], corner=(2, 3)), **LOG) == TALLIES


def test_a_workbook_keeps_its_own_types(read, workbook):
    rows = [["when", "a", "b"], [date(2024, 1, 2), 1.234, True], [date(2024, 1, 3), None, False]]
    assert read(workbook(Data=rows)) == {"a": {1.234: 1}, "b": {0: 1, 1: 1}}


def test_a_workbook_error_names_the_sheet_and_the_cell(refusal, workbook):
    message = refusal(workbook(Data=[*ROWS, ["B", "lots"]], corner=(2, 3)), **LOG)
    assert message.startswith('book.xlsx, sheet "Data", row 7, column E (paid): "lots"')


def test_the_only_sheet_with_such_a_table_is_taken(read, workbook):
    path = workbook(Empty=[], Notes=[["Read me"]], Costs=[["x", "y"], [5, 7]], Data=ROWS)
    assert read(path, **LOG) == TALLIES


def test_several_fitting_sheets_need_a_choice(read, refusal, workbook):
    path = workbook(March=ROWS[:3], April=ROWS)
    assert '"March", "April". Choose one' in refusal(path, **LOG)
    assert read(path, sheet="april", **LOG) == TALLIES
    assert 'Did you mean "April"?' in refusal(path, sheet="Apirl", **LOG)


def test_a_damaged_workbook(refusal, workbook):
    path = workbook(Data=ROWS)
    path.write_bytes(path.read_bytes()[:500])
    assert "cannot be read as a workbook" in refusal(path)


@pytest.mark.parametrize(
    ("names", "code_page"),
    [
        (["Café", "Grün – 5 €"], "cp1252"),
        (["£5 off", "½ price"], "cp1252"),
        (["Blå", "Don’t wait"], "cp1252"),
        (["Красный", "Синий"], "cp1251"),
        (["红色按钮", "蓝色按钮"], "gbk"),
    ],
)
def test_excel_s_text_files_keep_their_names(read, names, code_page):
    text = "ad,views,clicks\r\n{},980,31\r\n{},1012,47\r\n".format(*names)
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16"):
        found = read(text.encode(encoding), machine="ad", trials="views", successes="clicks")
        assert list(found) == names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(read, encoding):
    text = "ad_id,paid\n" + "A rather long name,1\n" * 12_000 + "Café,2\n"
    assert "Café" in read(text.encode(encoding), **LOG)


@pytest.mark.parametrize(
    "keys",
    [
        {"columns": ["views", "clicks"], "replay": True},
        {"machine": "ad", "reward": "clicks"},
        {"machine": "ad", "trials": "views", "successes": "clicks"},
        {"label": "ad"},
    ],
)
def test_a_table_reads_the_same_in_pieces_of_any_size(tmp_path, monkeypatch, keys):
    rows = [f"${n}.5,{'ABC'[n * n % 7 % 3]},{100 + n * 37 % 61},{n % 9}\n" for n in range(90)]
    (path := tmp_path / "t.csv").write_text("".join(["cost,ad,views,clicks\n", *rows, "\n,,,,\n"]))
    whole = read_table(path, **keys)
    for name in ("body.PIECE", "shapes.PIECE", "body._BATCH_CELLS", "table._BATCH_ROWS"):
        monkeypatch.setattr(f"bandit_core.tables.{name}", 7)
    monkeypatch.setattr("bandit_core.tables.raw_column._MANY", 7)
    assert read_table(path, **keys) == whole
