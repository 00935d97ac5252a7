"""Finds the JSON in what a language model wrote: bare, fenced, amid chatter or after its thoughts."""

import json
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from cmig_studio.core.chat import Reply

MAX_REPLY_CHARACTERS = 200_000
# How many braces may turn out to open no object.
_FALSE_STARTS = 200


def reply_in(text: str, reply: type[Reply]) -> Reply | None:
    """The last object that is a valid `reply`: a model that corrects itself means its last word."""
    if len(text) > MAX_REPLY_CHARACTERS:
        return None
    # The opening tag may be missing. One that is never closed means that no answer followed.
    answer = text.rpartition("</think>")[2].partition("<think>")[0]
    for candidate in (text, *reversed(list(_objects(answer)))):
        with suppress(ValueError, msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(candidate, type=reply, strict=False)
    return None


def _objects(text: str) -> Iterator[str]:
    decoder, end, false_starts = json.JSONDecoder(), 0, 0
    while (start := text.find("{", end)) >= 0 and false_starts < _FALSE_STARTS:
        try:
            end = decoder.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            end, false_starts = start + 1, false_starts + 1
        else:
            yield text[start:end]
