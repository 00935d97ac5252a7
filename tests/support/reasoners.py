"""A slow reasoner whose replies a test releases one by one."""

import queue

from cmig_studio.core.errors import ServiceError
from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner


class HeldReasoner:
    label = "Held"
    instant = False

    def __init__(self, held=True):
        self.asked = []
        self.failure = None
        self._held = held
        self._arrived, self._released = queue.Queue(), queue.Queue()

    def next_question(self):
        return self._arrived.get(timeout=10)

    def release(self):
        self._released.put(None)

    def release_all(self):
        self._held = False
        self.release()

    def __getattr__(self, step):
        def answer(*arguments):
            self.asked.append(step)
            if self._held:
                self._arrived.put(step)
                self._released.get(timeout=10)
            if self.failure:
                raise ServiceError("unreachable", self.failure)
            return getattr(BuiltinReasoner(), step)(*arguments)

        return answer


def use(monkeypatch, reasoner):
    """Makes it the reasoner called "held"."""
    from cmig_studio.studio import studio

    real = studio.make_reasoner
    monkeypatch.setattr(
        studio, "make_reasoner", lambda name, settings: reasoner if name == "held" else real(name, settings)
    )
    return reasoner
