"""Builds sketch briefs without a reasoner, and compares what they draw."""

import numpy as np

from cmig_studio.core.project import Style
from cmig_studio.core.reasoning import Attribute, Domains, Reasoning, Step
from cmig_studio.sketch.draw import brief_for, to_image

PLAIN = Style()


def reading(target="lawyer", source="shark", kept=(), **fields):
    chips = Step(tuple(map(Attribute, kept)), "test")
    return Reasoning(domains=Step(Domains(target, source), "test"), attributes=chips, **fields)


def brief(strategy="dominant", style=PLAIN, aspect="1:1", seed=0, **fields):
    return brief_for(reading(**fields), strategy, style, aspect, seed)


def as_array(image):
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def pixels(sketch, width=160):
    return as_array(to_image(sketch, width))


def changed(one, other):
    """The share of pixels that differ enough to be seen."""
    return (np.abs(one - other).max(axis=2) > 8).mean()
