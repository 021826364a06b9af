"""Challenge codes: a set-up as letters and digits that do not show its chances at a glance.

The bytes are a form, a body and a check. The body of forms 0 and 15 is the set-up as deflated
JSON, in format 1 and format 2; a set-up that means the same in both is written as form 0. Any other
form is a rung of the ladder, and its body the seed that deals it. This hides nothing from someone
who sets out to decode it.
"""

import base64
import hashlib
import json
import re
import textwrap
import zlib

import numpy as np

from bandit_core.config.migration import migrated_table
from bandit_core.config.setup import Setup, named_files
from bandit_core.config.toml import setup_table
from bandit_core.duel.dealing import SEED_BYTES
from bandit_core.duel.ladder import challenges
from bandit_core.environment.machines import DataMachines, DiscreteMachines
from bandit_core.errors import InputError
from bandit_core.limits import MAX_SETUP_BYTES
from bandit_core.policies.registry import BUILT_IN
from bandit_core.schema import check_nesting

# Crockford's alphabet has no I, L, O or U, which are misread on a board.
_STANDARD, _CROCKFORD = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_WRITE = str.maketrans(_STANDARD, _CROCKFORD, "=")
_READ = str.maketrans(_CROCKFORD + "OIL", _STANDARD + "ABB")
_CHECK_BYTES = 3
_FORMAT_1, _FORMAT_2 = 0, 15  # both begin a code with the digit 0 or 1, as a rung does
_MOST_TABLE_CELLS = 5000
_NOT_SHARED = ("description", "runs", "window", "figures")  # no duel uses them
# Deflate may refer back into this text. Codes already handed out depend on its every byte.
_PRIMER = (
    b'"discrete","values":[0.0,"weights":[["names":["poisson""exponential""count":{"uniform":'
    b'{"normal":"gaussian","mean":[],"sd":"drift":[{"kind":"walk""ramp""over":"shuffle""every":'
    b'"switch","after":"optimistic","initial":"gittins","discount":"step_size":"label":'
    b'"epsilon-decreasing","decay":"floor":{"policy":"softmax","tau":{"policy":"ucb","c":'
    b'{"policy":"thompson"},{"title":"","machines":{"kind":"bernoulli","p":[0.1,0.3,0.2],"payout":'
    b'"rounds":100,"seed":1,"players":[{"policy":"epsilon-greedy","epsilon":0.1},{"policy":"ucb1"}]}'
)
_MISTYPED = "This challenge code is mistyped or incomplete. Check it against the original."


def shareable(setup: Setup) -> Setup:
    """The set-up as a code carries it: no table to read, and no description to give it away."""
    setup, built_in = setup.first_problem(), {policy.name for policy in BUILT_IN}
    if own := next((entry.policy for entry in setup.players if entry.policy not in built_in), None):
        raise InputError(f'players: "{own}" is your own policy, which a class lacks. Remove it.')
    kept = {key: value for key, value in setup if key not in _NOT_SHARED}
    if isinstance(setup.machines, DataMachines):
        kept["machines"] = _tabulated(setup.machines)
    return setup.build(**kept)


def encode(setup: Setup) -> str:
    text = _text(setup := shareable(setup))
    if len(text) > MAX_SETUP_BYTES // 4:
        raise InputError("This set-up is too large for a challenge code. Use fewer machines.")
    packer = zlib.compressobj(9, wbits=-15, zdict=_PRIMER)
    form = _FORMAT_1 if _means_the_same_in_format_1(text) else _FORMAT_2
    data = bytes([form]) + packer.compress(text) + packer.flush()
    for challenge in challenges() if setup.seed < 256**SEED_BYTES else ():
        if challenge.setup.title == setup.title and _dealt(challenge.number, setup.seed) == text:
            data = bytes([challenge.number]) + setup.seed.to_bytes(SEED_BYTES)
    letters = base64.b32encode(data + _check(text)).decode().translate(_WRITE)
    return "-".join(textwrap.wrap(letters, 4))


def decode(code: str) -> Setup:
    """Letter case, spaces, line breaks and any kind of dash make no difference."""
    letters = re.sub(r"\W", "", code[: MAX_SETUP_BYTES + 1]).upper()
    if not re.fullmatch(f"[{_CROCKFORD}OIL]{{8,}}", letters):
        raise InputError(_MISTYPED)
    try:
        data = base64.b32decode(letters.translate(_READ) + "=" * (-len(letters) % 8))
        form, body = data[0], data[1:-_CHECK_BYTES]
        if rung := form not in (_FORMAT_1, _FORMAT_2):
            text = _dealt(form, int.from_bytes(body[:SEED_BYTES]))
        else:
            text = zlib.decompressobj(-15, zdict=_PRIMER).decompress(body, MAX_SETUP_BYTES)
    except (ValueError, zlib.error):
        raise InputError(_MISTYPED) from None
    if _check(text) != data[-_CHECK_BYTES:]:
        also = " If it is right, it was made by another version of Bandit Arcade."
        raise InputError(_MISTYPED + also if rung and text else _MISTYPED)
    return _parse(text, form)


def _means_the_same_in_format_1(text: bytes) -> bool:
    try:
        return _text(_parse(text, _FORMAT_1)) == text
    except InputError:
        return False


def _parse(text: bytes, form: int) -> Setup:
    try:
        table = json.loads(text)
        check_nesting(table)
        json.dumps(table, ensure_ascii=False).encode()  # An escape may be half a character.
        # A set-up may name a table to read. Someone else's code must not.
        if not isinstance(table, dict) or named_files(table):
            raise ValueError
    except (ValueError, RecursionError):
        raise InputError(_MISTYPED) from None
    try:
        setup = Setup.build(**table)
        return migrated_table(table) if form == _FORMAT_1 else setup
    except InputError as error:
        raise InputError(f"This version cannot play that challenge: {error}") from None


def _text(setup: Setup) -> bytes:
    table = setup_table(setup)
    del table["runs"]
    return json.dumps(table, separators=(",", ":"), ensure_ascii=False).encode()


def _dealt(number: int, seed: int) -> bytes:
    challenge = next((c for c in challenges() if c.number == number), None)
    return _text(shareable(challenge.deal(seed))) if challenge else b""


def _check(text: bytes) -> bytes:
    """It covers the dealt set-up, so a changed ladder cannot quietly deal other machines."""
    return hashlib.sha256(text).digest()[:_CHECK_BYTES]


def _tabulated(machines: DataMachines) -> DiscreteMachines:
    observed = machines.observed
    values = np.unique(np.concatenate(observed.values))
    if machines.last_round or len(values) * machines.size > _MOST_TABLE_CELLS:
        raise InputError(
            "machines: a replayed or labelled table, or one with so many different rewards, does "
            "not fit in a challenge code. Hand out the set-up file and its table."
        )
    weights = np.zeros((machines.size, len(values)))
    for row, seen, counts in zip(weights, observed.values, observed.counts, strict=True):
        row[np.searchsorted(values, seen)] = counts
    return DiscreteMachines.build(
        values=values.tolist(), weights=weights.tolist(), names=machines.labels
    )
