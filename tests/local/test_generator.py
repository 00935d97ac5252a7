import io

import pytest
from PIL import Image

from cmig_studio.core.errors import BadInput, Cancelled, ModelUnavailable, ServiceError
from cmig_studio.core.picture import MAX_SEED, Recipe
from cmig_studio.core.project import Style
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.settings import Service, Settings
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Request
from cmig_studio.generators.local import LocalGenerator
from tests.support import tiny_models


def generator(folder, **options):
    service = Service(model=str(folder), options=tiny_models.QUICK_DRAWING | options)
    return LocalGenerator(Settings(generators={"local": service}))


def draw(local, task=None, reference=None, **recipe):
    request = Request(Recipe(**{"prompt": "A crowd", "seed": 1, **recipe}), Reasoning(), reference)
    return local.draw(request, task or Task(), lambda _: None).data


@pytest.fixture
def klein(tiny):
    return generator(tiny(tiny_models.image_model))


def test_it_draws_with_progress_at_the_aspect_asked(klein):
    fractions = []
    data = draw(klein, Task(lambda fraction, _: fractions.append(fraction)), aspect="16:9")
    assert Image.open(io.BytesIO(data)).size == (128, 64)
    assert [each for each in fractions if each is not None] == pytest.approx([0, 1 / 3, 2 / 3])
    assert klein.notice() == "" and "is ready" in klein.check(Task()) and "/" not in klein.model


def test_the_seed_prompt_style_and_reference_each_reach_the_model(klein):
    reference = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(reference, "PNG")
    assert klein.capabilities.reference and not klein.capabilities.moderated
    assert draw(klein) == draw(klein)
    changes = [{}, {"seed": MAX_SEED}, {"prompt": "A river " * 20}, {"style": Style(medium="woodcut " * 20)}]
    assert len({draw(klein, reference=reference.getvalue()), *(draw(klein, **each) for each in changes)}) == 5


def test_cancel_stops_between_steps_and_the_next_picture_is_sound(tiny, klein):
    before = draw(klein)
    task = Task(lambda fraction, _: fraction and task.cancel())
    with pytest.raises(Cancelled):
        draw(generator(tiny(tiny_models.image_model), steps="200"), task)
    assert draw(klein) == before


def test_things_to_avoid_are_the_negative_prompt(tiny):
    local = generator(tiny(tiny_models.checked_image_model))
    assert local.capabilities.moderated and not local.capabilities.reference
    assert draw(local) == draw(local, reference=b"ignored") != draw(local, style=Style(avoid="text"))


def test_a_blanked_picture_is_a_refusal(tiny):
    with pytest.raises(ServiceError, match="safety checker") as raised:
        draw(generator(tiny(tiny_models.checked_image_model, objects=True)))
    assert raised.value.fault == "refused"


@pytest.mark.parametrize(
    "prompt", ["The crowd, the river's edge; 24 lamps. " * 9, "the " * 76, "Café  über " * 30]
)
def test_the_cut_is_where_the_pipeline_makes_it(tiny, prompt):
    from transformers import CLIPTokenizer

    folder = tiny(tiny_models.checked_image_model)
    tokenizer = CLIPTokenizer.from_pretrained(folder / "tokenizer")
    read = tokenizer(prompt, truncation=True, return_offsets_mapping=True)
    assert generator(folder).prompt_cut(prompt) == read.offset_mapping[-2][1]
    assert generator(folder).prompt_cut("the " * 75) is None


def test_klein_reads_a_long_prompt(klein):
    assert klein.prompt_cut("x" * 500) is None and klein.prompt_cut("x" * 600) == 500


def test_the_download_is_announced_and_can_be_forbidden(hub_cache):
    local = LocalGenerator(Settings(device="cpu", local_only=True))
    assert all(words in local.notice() for words in ("FLUX.2-klein-4B", "16 GB", "memory", "minutes"))
    assert local.capabilities.reference and local.prompt_cut("x" * 9999) is None
    with pytest.raises(ModelUnavailable, match="Nothing leaves"):
        draw(local)


def test_a_bad_option_is_named(tmp_path):
    with pytest.raises(BadInput, match="Steps"):
        draw(generator(tmp_path, steps="many"))
