"""A language model's state after the beginnings that its prompts share, such as instructions and examples."""

from copy import deepcopy
from typing import Any

Tokens = tuple[int, ...]

# About 2 GB for SmolLM2-1.7B, whose state is the largest for its size.
MAX_TOKENS = 10_000
MAX_STATES = 16
# A shorter beginning is quicker to read again than to copy.
MIN_TOKENS = 16


class Prefixes:
    """States are kept whole and never cut back, because recurrent layers such as Qwen3.5's can't be."""

    def __init__(self) -> None:
        # The least recently used comes first.
        self._states: dict[Tokens, Any] = {}

    def resume(self, prompt: Tokens) -> tuple[int, Any]:
        """How much of the prompt has been read before, and a copy of the state there; else 0 and None."""
        fitting = (
            known for known in self._states if len(known) < len(prompt) and prompt[: len(known)] == known
        )
        best = max(fitting, key=len, default=None)
        if best is None:
            return 0, None
        self._states[best] = self._states.pop(best)
        return len(best), deepcopy(self._states[best])

    def fork(self, prompt: Tokens) -> int:
        """Where the prompt parts from the most alike of the kept ones."""
        return max((shared_length(prompt, known) for known in self._states), default=0)

    def keep(self, prefix: Tokens, state: Any) -> None:
        self._states[prefix] = deepcopy(state)
        while len(self._states) > MAX_STATES or sum(map(len, self._states)) > MAX_TOKENS:
            del self._states[next(iter(self._states))]

    def clear(self) -> None:
        self._states.clear()


def shared_length(first: Tokens, second: Tokens) -> int:
    differences = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differences, min(len(first), len(second)))
