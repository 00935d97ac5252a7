"""Arranges many of one thing: a crowd, a mosaic, or a word line upon line."""

from random import Random

from cmig_studio.sketch.geometry import Box
from cmig_studio.sketch.glyph import Glyph, Placed


def crowd(members: tuple[Glyph, ...], box: Box, side: int, chance: Random) -> list[Placed]:
    """A wedge that heads towards `side`, back rank first."""
    ratio = max(member.ratio for member in members)
    height = min(box.height * 0.42, 185, box.width / 4.5 / ratio)
    rise, pace = height * (0.56 if ratio < 0.65 else 0.9), height * ratio * 1.08
    ranks = min(7, int((box.height - height) / rise) + 1)
    files, figures = int(box.width / pace), []
    for rank in reversed(range(ranks)):
        # Each rank starts half a pace off the last, so that heads fall between legs.
        lag = abs(rank - (ranks - 1) // 3) * files * 0.085
        for file in range(max(1, files - round(lag) - rank % 2)):
            ahead = (file + 0.5 + rank % 2 / 2 + chance.uniform(-0.07, 0.07)) * pace - box.width / 2
            foot = box.foot + complex(ahead * side, -rank * rise)
            room = Box.standing(foot, pace, height * chance.uniform(0.92, 1))
            figures.append(chance.choice(members).fitted(room))
    return figures


def mosaic(
    whole: Placed, pieces: tuple[Glyph, ...], radii: tuple[float, ...], turn: float, chance: Random
) -> list[Placed]:
    """Pieces that fill the shape, largest first, each turned by up to `turn` degrees."""
    circles = map(whole.on_page, whole.glyph.inked.packed(radii))
    return [
        chance.choice(pieces).within(spot.centre, spot.radius, chance.uniform(-turn, turn))
        for spot in circles
    ]


def lines_of(word: Glyph, box: Box) -> list[Placed]:
    count = max(1, round(box.height * word.ratio / box.width / 1.16))
    pitch = box.height / (count - 0.14)
    tops = (box.top + row * pitch for row in range(count))
    return [word.fitted(Box(box.left, top, box.right, top + pitch * 0.86), down=0.5) for top in tops]
