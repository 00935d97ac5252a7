"""The local text model's pace beside plain float32 `generate`, and whether its answers stay the same.

    python -m benchmarks.local_text [--model HUB_ID_OR_FOLDER] [--device cpu|cuda|mps]

Both sides answer the same few-shot questions, greedily. A timing runs from the question to the whole answer.
"""

import argparse
import json
import os
import tempfile
import time

import msgspec
import torch
import transformers
from msgspec import Struct

from cmig_studio.core.chat import Message
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local.catalogue import installed
from cmig_studio.local.chat import LocalChat
from cmig_studio.local.models import shutdown


class Reading(Struct):
    target: str
    source: str
    meaning: str


EXAMPLES = {
    "Her inbox is a swamp.": Reading(
        "inbox", "swamp", "Her inbox is so clogged that getting through it is slow."
    ),
    "The old harbour is a museum.": Reading(
        "harbour", "museum", "The harbour is kept for show and no longer works."
    ),
    "Doubt is rust.": Reading("doubt", "rust", "Doubt slowly weakens what was once strong."),
}
INSTRUCTION = (
    "Name what the metaphor describes, what it is compared to, and its literal meaning. Answer in JSON."
)
QUESTIONS = (
    "The deadline is a guillotine.",
    "My grandmother's kitchen was a lighthouse.",
    "This contract is a maze.",
    "His apology was a paper umbrella.",
)


def conversation(question: str) -> list[Message]:
    messages = [Message("system", INSTRUCTION)]
    for text, reading in EXAMPLES.items():
        messages += [Message("user", text), Message("assistant", as_text(reading))]
    return [*messages, Message("user", question)]


def as_text(reading: Reading) -> str:
    return json.dumps(msgspec.to_builtins(reading))


def plain_generate(folder, tokenizer, device: str):
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).to(device)

    def answer(question: str) -> str:
        turns = [{"role": message.role, "content": message.text} for message in conversation(question)]
        inputs = tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt").to(
            device
        )
        tokens = model.generate(**inputs, max_new_tokens=80, do_sample=False)
        return tokenizer.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    return answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    transformers.logging.disable_progress_bar()
    settings = Settings(models={"text": arguments.model}, device=arguments.device)
    folder, chat = installed("text", settings).folder, LocalChat(settings)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    sides = {
        "plain": plain_generate(folder, tokenizer, arguments.device),
        "studio": lambda question: as_text(chat.ask(conversation(question), Reading, Task())),
    }
    # This loads the studio's model, and it shares no beginning with the timed questions.
    chat.ask([Message("user", "Time is money.")], Reading, Task())

    paces: dict[str, list[tuple[int, float]]] = {name: [] for name in sides}
    same = 0
    for question in QUESTIONS:
        answers = set()
        for name, answer in sides.items():
            start = time.perf_counter()
            text = answer(question)
            paces[name].append((len(tokenizer.encode(text)), time.perf_counter() - start))
            answers.add(text)
            print(f"{name:6} {text}")
        same += len(answers) == 1
    shutdown()

    for label, part in (("First question", slice(1)), ("Later ones, the examples reused", slice(1, None))):
        plain, studio = (
            sum(n for n, _ in each[part]) / sum(s for _, s in each[part]) for each in paces.values()
        )
        print(f"{label}: studio {studio:.1f} tokens a second, plain {plain:.1f}: {studio / plain:.1f}x")
    print(f"{same} of {len(QUESTIONS)} answers are word for word the same")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["CMIG_STUDIO_HOME"] = home
        main()
