"""How the studio announces what changed."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Topic = Literal["project", "metaphor", "version", "picture", "job", "saving", "settings", "notice", "fit"]


class Change(NamedTuple):
    topic: Topic
    id: str = ""


Listener = Callable[[Change], None]


class Events:
    """Listeners run on the thread that made the change, so they must be quick."""

    def __init__(self) -> None:
        self._listeners: list[Listener] = []

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def unsubscribe(self, listener: Listener) -> None:
        self._listeners.remove(listener)

    def announce(self, topic: Topic, id: str = "") -> None:
        for listener in tuple(self._listeners):
            listener(Change(topic, id))
