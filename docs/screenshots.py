"""Make the pictures in docs/images from the real window: `make screenshots [ARGS=name]`.

To add one, write a function that sets the scene in a fresh window, and list it in SCENES.
"""

import os
import sys
import tempfile
from pathlib import Path
from time import monotonic

from PIL import Image
from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandit_core.config.toml import load_preset
from bandit_core.duel.ladder import find_challenge
from bandit_core.duel.match import start_duel
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_gui.app.window import MainWindow
from bandit_gui.jobs.threads import finish_background_work

IMAGES = Path(__file__).parent / "images"
SEED = 4127
FIRST_PULLS = [0, 1, 2, 3, 4, 1, 2, 2, 3, 2, 2, 0, 2, 2, 1, 2, 2, 2, 4, 2]


def picture(window):
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    size = image.width(), image.height()
    return Image.frombytes(
        "RGB", size, bytes(image.constBits()), "raw", "RGB", image.bytesPerLine()
    )


def wait_until(ready, seconds=120):
    """For scenes that depend on the worker."""
    deadline = monotonic() + seconds
    while not ready():
        assert monotonic() < deadline, "the scene never became ready"
        QTest.qWait(50)


def seeded_play(window):
    screen = window.current
    screen.open_setup(screen.game.setup.changed(machines=MILLER_MACHINES, seed=SEED))
    return screen


def play(window):
    screen = seeded_play(window)
    for machine in FIRST_PULLS * 3:
        screen.pull(machine)
    for name in ("ucb1", "softmax", "epsilon-greedy"):
        screen.players.add_by_name(name)
    screen.drift()
    for machine in [2] * 12 + [1, 3, 0, 4, 0, 3, 0, 0] * 2 + [0] * 72:
        screen.pull(machine)
    while screen.game.person.ledger.rewards[-1] == 0:  # End on a win.
        screen.pull(0)
    screen.model.select(screen.game.players[-1])
    screen.reveal()


def play_animation(window):
    """Yields before each frame."""
    screen = seeded_play(window)
    yield from range(4)
    for machine in (0, 3, 2, 2):
        screen.pull(machine)
        yield from range(7)
    for name in ("ucb1", "epsilon-greedy"):
        screen.players.add_by_name(name)
        yield from range(3)
    for frames, then in ((14, screen.drift), (30, screen.reveal)):
        for _ in range(frames):
            screen.game.advance(6)
            screen.step()
            yield
        then()
    yield from range(22)


def duel(window, rounds=78):
    """A person who tries each machine, then moves on after two blanks in a row."""
    screen = window.show_screen("duel")
    screen.open_game(start_duel(find_challenge("surprise").deal(SEED), challenge="surprise"))
    ledger, machine = screen.game.person.ledger, 0
    for _ in range(rounds):
        screen.pull(machine)
        blanks = (ledger.choices[-2:] != machine) | (ledger.rewards[-2:] == 0)
        machine = (machine + int(blanks.all())) % 4
    return screen


def debrief(window):
    screen = duel(window, rounds=100)
    wait_until(lambda: screen.page is screen.debrief and screen.debrief.complete)


def lab(window):
    screen = window.show_screen("lab")
    screen.open_setup(load_preset("miller-comparison-drift"))
    wait_until(lambda: screen.model.up_to_date)


def learn(window):
    screen = window.show_screen("learn")
    screen.tabs.side.turn_to("working")
    finish_background_work()  # The formula is typeset.


SCENES = {"learn": learn, "lab": lab, "duel": duel, "debrief": debrief, "play": play}
ANIMATIONS = {"play": play_animation}


def shoot(window, name):
    SCENES[name](window)
    QTest.qWait(1600)  # The reels settle.
    window.toaster.hide()
    picture(window).save(IMAGES / f"{name}.png", optimize=True)


def film(window, name, frame_ms=90, size=(880, 495)):
    frames = []
    for _ in ANIMATIONS[name](window):
        began = monotonic()
        QApplication.processEvents()
        frames.append(picture(window))
        QTest.qWait(max(0, round(frame_ms - 1000 * (monotonic() - began))))
    frames = [frame.resize(size, Image.Resampling.LANCZOS) for frame in frames]
    # With one palette and no dithering, what stands still is stored only once.
    samples = frames[:: len(frames) // 8]
    sheet = Image.new("RGB", (size[0], size[1] * len(samples)))
    for place, frame in enumerate(samples):
        sheet.paste(frame, (0, place * size[1]))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=8)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / f"{name}.gif", save_all=True, append_images=rest, duration=frame_ms, loop=0)


def in_a_fresh_window(record, name):
    with tempfile.TemporaryDirectory() as home:
        for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            os.environ[variable] = home
        window = MainWindow()
        window.resize(1280, 720)
        window.show()
        try:
            record(window, name)
        finally:
            window.close()
            window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def main(wanted):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QApplication([])
    IMAGES.mkdir(exist_ok=True)
    for record, names in ((shoot, SCENES), (film, ANIMATIONS)):
        for name in names:
            if name in wanted or not wanted:
                in_a_fresh_window(record, name)
    for image in sorted(IMAGES.iterdir()):
        print(f"{image.stat().st_size / 1000:6,.0f} kB  {image.name}")


if __name__ == "__main__":
    main(sys.argv[1:])
