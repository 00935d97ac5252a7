"""Random edits, undo, redo, late replies and reopening, against a model that is only a list of states."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from cmig_studio import Studio, edits
from cmig_studio.core.reasoning import DESIGNER
from cmig_studio.core.task import Task
from cmig_studio.reasoning import steps
from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner
from cmig_studio.studio import thinking

WORDS = st.sampled_from(["ruthless", "precious", "odd one", "R&D"])
EDITS = st.one_of(
    st.sampled_from(["Time is money", "My lawyer is a shark", "It rains.", ""]).map(edits.set_text),
    st.builds(edits.set_domains, st.sampled_from([None, "city"]), st.sampled_from(["hive", ""])),
    st.builds(edits.keep_attribute, WORDS, st.booleans()),
    st.builds(
        edits.set_test, st.sampled_from(["dependency", "interference"]), st.sampled_from(["high", "low"])
    ),
    st.builds(edits.set_prompt, st.sampled_from(["dominant", "omission"]), st.text(max_size=8)),
    st.text(max_size=8).map(edits.set_meaning),
    st.sampled_from([edits.swap_domains(), edits.another_take()]),
    # Typing merges by the clock, which the model does not have.
).map(lambda edit: edit._replace(typing=""))


def hand_written(reasoning):
    own = {name: steps.step_of(reasoning, name) for name in steps.STEPS}
    return {name: step.value for name, step in own.items() if step and step.author == DESIGNER}


class Project(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.studio = Studio(Path(self.folder.name, "project"))
        self.id = self.studio.add(self.studio.analyze("Love is a rose")).id
        self.reopen()

    def teardown(self):
        self.studio.close()
        self.folder.cleanup()

    @rule(edit=EDITS)
    def edit(self, edit):
        wanted = edit.apply(self.studio.reasoning(self.id))
        after = self.studio.edit(self.id, edit)
        assert hand_written(after) == hand_written(wanted)
        if after != self.past[-1]:
            self.past.append(after)
            self.future.clear()

    @rule(text=st.text(min_size=1, max_size=8))
    def type_while_a_reply_is_on_its_way(self, text):
        machine = self

        class Late(BuiltinReasoner):
            label = "Late"

            def meaning(self, given, task):
                machine.studio.edit(machine.id, edits.set_meaning(text))
                return "Too late"

        before = self.studio.reasoning(self.id)
        if before.figurative and before.text and not steps.by_designer(before, "meaning"):
            self.studio.edit(self.id, edits.hand_back("meaning"))
            thinking.think(self.studio.document, self.id, Late(), Task(), second_opinion=True)
            assert self.studio.reasoning(self.id).meaning_text == text
            self.reopen()

    @rule()
    def undo(self):
        self.studio.undo()
        if len(self.past) > 1:
            self.future.append(self.past.pop())

    @rule()
    def redo(self):
        self.studio.redo()
        if self.future:
            self.past.append(self.future.pop())

    @rule()
    def reopen(self):
        self.past, self.future = [self.studio.reasoning(self.id)], []
        self.studio.close()
        self.studio = Studio(self.studio.document.path)

    @invariant()
    def agrees_with_the_model(self):
        reasoning = self.studio.reasoning(self.id)
        assert reasoning == self.past[-1]
        assert not steps.out_of_date(reasoning)
        assert len({chip.name for chip in reasoning.chips}) == len(reasoning.chips)


TestProject = Project.TestCase
TestProject.settings = settings(max_examples=25, stateful_step_count=25)
