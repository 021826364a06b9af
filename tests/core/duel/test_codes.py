import base64
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_core.config.toml import load_setup, parse_setup
from bandit_core.duel import codes
from bandit_core.duel.codes import decode, encode, shareable
from bandit_core.duel.ladder import find_challenge, ladder
from bandit_core.duel.sharing import load_challenge, read_challenge, save_challenge
from bandit_core.errors import InputError
from bandit_core.game.game import Game

MILLER = load_setup("miller-comparison-drift")


@given(st.sampled_from(ladder()), st.integers(0, 2**24 - 1))
def test_a_rung_takes_twelve_letters(challenge, seed):
    code = encode(setup := challenge.deal(seed))
    assert len(code.replace("-", "")) == 12
    assert decode(code).environment_digest() == setup.environment_digest()
    assert decode(code).entrants() == setup.entrants()


def test_codes_already_handed_out_keep_their_meaning():
    assert decode("0C00-FTWA-452G").machines.p == [0.5, 0.32, 0.38]
    assert decode("02NJ-DKK1-8TK4-0NWS-4AWW-MM6F-M1B0-FVHM-4E2C-PTG1-0FYE-2").machines.p == [
        0.25,
        0.5,
    ]


@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        lambda code: code.replace("-", ""),
        lambda code: f" “{code.replace('-', ' – ')}”.\r\n",
        lambda code: code.replace("0", "O").replace("1", "l"),
    ],
)
def test_it_reads_as_people_type_it(retype):
    assert decode(retype(encode(MILLER))) == shareable(MILLER)


@given(st.sampled_from([MILLER, ladder()[2].deal(9)]), st.data())
def test_a_slip_is_refused_and_never_gives_other_machines(setup, data):
    code = encode(setup).replace("-", "")
    place = data.draw(st.integers(0, len(code) - 2))  # the last letter has spare bits
    letter = data.draw(st.sampled_from(["", *"0123456789XYZ"]).filter(lambda x: x != code[place]))
    try:
        found = decode(code[:place] + letter + code[place + 1 :])
    except InputError as error:
        assert "mistyped" in str(error)
    else:
        assert found == shareable(setup)


@given(st.text(max_size=40) | st.text("0123456789ABCDEF", max_size=60))
def test_anything_else_gets_a_message(text):
    with pytest.raises(InputError, match="mistyped"):
        decode(text)


def crafted(text):
    packer = zlib.compressobj(wbits=-15)
    data = b"\0" + packer.compress(text) + packer.flush() + codes._check(text)
    return base64.b32encode(data).decode().translate(codes._WRITE)


@pytest.mark.parametrize(
    "place", ["{%s}", '{"machines":{"kind":"bernoulli","p":[0,1]},"Problems":[{%s}]}']
)
def test_a_code_cannot_make_the_program_read_a_file(tmp_path, place):
    (table := tmp_path / "t.csv").write_text("a,b\n1,0\n0,1\n")
    machines = f'"machines":{{"kind":"data","File ":"{table.as_posix()}"}}'
    with pytest.raises(InputError, match="mistyped"):
        decode(crafted((place % machines).encode()))


@pytest.mark.parametrize(
    "text",
    [b"[]", b"{}", b'{"machines":3}', b'{"machines":{"kind":"\\ud800"}}', b"\xff", b" " * 10**7],
    ids=range(6),
)
def test_a_code_with_a_good_check_and_bad_contents_is_refused(text):
    with pytest.raises(InputError):
        decode(crafted(text))


@pytest.mark.parametrize("heading", ["[machines]", "[[problems]]\n[problems.machines]"])
def test_a_tables_machines_travel_without_the_table(tmp_path, heading):
    (tmp_path / "t.csv").write_text("A,B\n1,0\n0,3\n1,\n")
    setup = parse_setup(f'{heading}\nkind = "data"\nfile = "t.csv"', folder=tmp_path)
    shared = decode(encode(setup))
    assert shared.machines.labels == ["A", "B"]
    assert Game(shared).means == pytest.approx([2 / 3, 1.5])


def test_a_file_hides_the_chances_and_survives_notepad(tmp_path):
    save_challenge(MILLER, path := tmp_path / "week 1.duel")
    text = path.read_text()
    assert "0.7" not in text and "bernoulli" not in text
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n\r\n").encode())
    assert load_challenge(path) == read_challenge(str(path)) == shareable(MILLER)
    path.write_text(text[:-20])
    with pytest.raises(InputError, match=r"week 1\.duel: .*incomplete"):
        load_challenge(path)


def test_a_name_is_a_preset_or_a_code_and_a_typo_gets_a_suggestion():
    assert read_challenge("miller-comparison-drift") == MILLER
    assert read_challenge(encode(find_challenge("jackpot").deal(4))).seed == 4
    assert read_challenge(encode(MILLER)).seed == MILLER.seed
    with pytest.raises(InputError, match="close-call"):
        read_challenge("close-cal")
