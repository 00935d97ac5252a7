"""Recasts the target's subject for the part that the sentence gives it."""

from msgspec.structs import replace

from cmig_studio.reasoning.builtin.imagery import ANYONE
from cmig_studio.reasoning.builtin.pair import Pair, domain
from cmig_studio.reasoning.builtin.repertoire import staging


def as_agent(pair: Pair) -> Pair:
    """A sufferer can stand for debt, but not for debt that strangles someone else: its emblem does that."""
    concept = pair.target.concept
    is_sufferer = pair.target.form == "person" or (
        pair.target.form == "people" and pair.target.kind != "institution"
    )
    if not (concept and pair.patient and pair.target.is_abstract and is_sufferer):
        return pair
    emblem = replace(concept, subject=concept.figure, form="object", scenes=staging().scenes["object"][:2])
    return replace(pair, target=replace(pair.target, concept=emblem))


def as_surroundings(pair: Pair) -> Pair:
    """In "he is drowning in email" it is he who drowns, and the email is all around him."""
    concept, figure = pair.target.concept, pair.figure
    doer = domain(figure.doer).concept if figure and figure.doer else None
    if not (concept and doer and pair.target.is_abstract):
        return pair
    # The entry's own sufferer says more than "he" does, and less than "nurses".
    if concept.form in ("person", "people") and doer.name in ANYONE:
        return pair
    scenes = (f"sitting at a table heaped with {concept.material}", f"standing amid {concept.material}")
    lived = replace(concept, subject=doer.subject, form=doer.form, scenes=scenes)
    return replace(pair, target=replace(pair.target, concept=lived))
