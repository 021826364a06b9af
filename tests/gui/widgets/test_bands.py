import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QColor, QPainter

from bandit_gui.widgets.charts.bands import band_outlines, paint_band
from bandit_gui.widgets.painting import blank

INK = QColor(255, 0, 0, 51)


def opacities(draw, ratio):
    picture = blank(QSizeF(301, 100), ratio)
    with QPainter(picture) as painter:
        painter.translate(10.3, 90)
        painter.scale(280, -80)
        draw(painter)
    image = picture.toImage()
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 3]


@pytest.mark.parametrize("ratio", [1, 1.5, 2])
@pytest.mark.parametrize("noise", [0, 0.2])
def test_a_dense_band_covers_the_pixels_that_its_outline_would(qapp, ratio, noise):
    x = np.linspace(0, 1, 700)
    y = 1.4 * x - 0.2 + np.random.default_rng(1).normal(0, noise, len(x))
    low, high = y - 0.1, y + 0.1
    x[0] = low[300:350] = high[500] = np.nan

    def fill(painter):
        for outline in band_outlines(x, low, high):
            painter.fillPath(outline, INK)

    wanted = opacities(fill, ratio)
    found = opacities(lambda painter: paint_band(painter, x, low, high, INK), ratio)
    assert set(np.unique(found)) == {0, 51}
    assert (found != wanted).sum() < (0.1 if noise else 0.02) * (wanted > 0).sum()
    assert not found[:, round(135 * ratio) : round(145 * ratio)].any()
