import io
import shutil

import numpy as np
import pytest
import torch
from msgspec.structs import replace
from PIL import ExifTags, Image

from cmig_studio.core.errors import Cancelled, ModelUnavailable, ServiceError
from cmig_studio.core.picture import METRICS, Caption, Scores
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local import jobs, models
from cmig_studio.local.catalogue import model_info
from cmig_studio.scoring.scorer import SCORING_ROLES, Scorer, Subject
from tests.support import tiny_models


@pytest.fixture
def folders(tmp_path_factory):
    return tiny_models.shared(tmp_path_factory, tiny_models.scoring_models)


@pytest.fixture
def settings(folders):
    return Settings(models=folders, device="cpu")


@pytest.fixture
def subjects(tmp_path):
    def make(count):
        for number in range(count):
            blots = np.random.default_rng(number).integers(0, 256, (3, 4, 3), np.uint8)
            Image.fromarray(blots).resize((120, 90)).save(tmp_path / f"{number}.png")
        texts = ("people moving in the street", "a dark city", "crowd", "river")
        return [Subject(tmp_path / f"{number}.png", *texts) for number in range(count)]

    return make


@pytest.fixture
def sent(monkeypatch):
    """Every job that reaches the model process."""
    seen, run = [], models.process.run
    monkeypatch.setattr(models.process, "run", lambda job, *rest: seen.append(job) or run(job, *rest))
    return seen


class Eyes:
    label = "vision-model"

    def __init__(self, *replies):
        self.replies, self.asked = list(replies), []

    def ask(self, messages, reply, task):
        self.asked += messages
        answer = self.replies.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return reply(answer)


def score(settings, subjects, seeing=None):
    results = list(Scorer(settings, seeing).score(subjects, Task()))
    assert [index for index, _ in results] == list(range(len(subjects)))
    return [scores for _, scores in results]


def values(scores):
    return {metric: each.value for metric, each in scores.measured.items()}


def without(settings, *roles):
    return replace(settings, models={**settings.models, **dict.fromkeys(roles, "nobody/nothing")})


def plain_caption(folder, path):
    from transformers import AutoModelForImageTextToText, AutoProcessor

    processor = AutoProcessor.from_pretrained(folder)
    model = AutoModelForImageTextToText.from_pretrained(folder)
    tokens = model.generate(**processor(Image.open(path), return_tensors="pt"), max_new_tokens=30)
    return processor.decode(tokens[0], skip_special_tokens=True).strip()


@torch.no_grad()
def test_scores_agree_with_the_libraries_used_plainly(settings, folders, subjects):
    import open_clip
    from sentence_transformers import SentenceTransformer

    clip, prepare = open_clip.create_model_from_pretrained(f"local-dir:{folders['clip']}")
    sentences = SentenceTransformer(folders["sentence"], device="cpu")
    pictures = subjects(3)
    for subject, scores in zip(pictures, score(settings, pictures), strict=True):
        picture = clip.eval().encode_image(prepare(Image.open(subject.path))[None])
        words = clip.encode_text(open_clip.tokenize([subject.meaning, subject.source, subject.target]))
        lip, source, target = (100 * torch.cosine_similarity(picture, words)).tolist()
        caption = plain_caption(folders["captioner"], subject.path)
        rows = sentences.encode([subject.meaning, caption, subject.prompt], normalize_embeddings=True)
        _, bert_sim, fit = rows @ rows[0]
        expected = {"lip": lip, "literal_pull": source - target, "bert_sim": bert_sim, "prompt_fit": fit}
        assert scores.caption.text == caption and not scores.missing
        assert values(scores) == pytest.approx(expected, abs=0.001)
    (alone,) = Scorer(settings).prompt_fit([subject.prompt], subject.meaning, Task())
    assert alone == scores.measured["prompt_fit"]


def test_blip2_captions(settings, subjects, tmp_path):
    folder, pictures = tiny_models.blip2_captioner(tmp_path / "blip2"), subjects(2)
    both = replace(settings, models={**settings.models, "captioner": str(folder)})
    assert [each.caption.text for each in score(both, pictures)] == [
        plain_caption(folder, p.path) for p in pictures
    ]
    assert len(score(replace(both, device="auto"), subjects(3))[2].measured) == 4


def test_real_clip_sees_colour_and_the_literal_source(settings, tmp_path):
    real = replace(settings, models={"captioner": "nobody/nothing"})
    if model_info("clip", real).state != "ready":
        pytest.skip("the default CLIP model is not downloaded")
    for colour in ("red", "blue"):
        Image.new("RGB", (300, 200), colour).save(tmp_path / f"{colour}.png")
    red, blue = score(
        real, [Subject(tmp_path / f"{c}.png", "red", "", "blue", "red") for c in ("red", "blue")]
    )
    assert values(red)["lip"] > values(blue)["lip"]
    assert values(red)["literal_pull"] > 0 > values(blue)["literal_pull"]


def test_an_edit_of_the_meaning_encodes_only_the_new_meaning(settings, subjects, sent):
    pictures = subjects(20)
    first = score(settings, pictures)
    sent.clear()
    moved = [replace(each, path=shutil.copy(each.path, each.path.with_suffix(".x"))) for each in pictures]
    assert score(settings, moved) == first and not sent
    again = score(settings, [replace(each, meaning="time is money") for each in pictures])
    assert [(type(job), job.texts) for job in sent] == [
        (jobs.EmbedClipTexts, ["time is money"]),
        (jobs.EmbedSentences, ["time is money"]),
    ]
    assert again[0].measured["lip"].against == "time is money" and values(again[0]) != values(first[0])


def test_a_replaced_file_is_scored_afresh(settings, subjects):
    first, second = subjects(2)
    before = score(settings, [first, second])
    shutil.copy(second.path, first.path)
    assert score(settings, [first]) == before[1:]


def test_results_come_batch_by_batch_and_cancel_stops_the_rest(settings, subjects):
    task, done = Task(), []
    with pytest.raises(Cancelled):
        for index, _ in Scorer(settings).score(subjects(20), task):
            done.append(index)
            task.cancel()
    assert 0 < len(done) < 20


def test_pictures_are_scored_upright_and_on_white(settings, subjects):
    (upright,) = subjects(1)
    turned, clear, white = (replace(upright, path=upright.path.with_stem(name)) for name in "tcw")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.open(upright.path).rotate(90, expand=True).save(turned.path, exif=exif)
    Image.new("RGBA", (50, 50)).save(clear.path)
    Image.new("RGB", (50, 50), "white").save(white.path)
    found = [values(each)["lip"] for each in score(settings, [upright, clear, turned, white])]
    assert found[:2] == pytest.approx(found[2:], abs=0.001)


def test_an_unreadable_picture_costs_only_itself(settings, subjects):
    damaged, gone, good = subjects(3)
    damaged.path.write_bytes(damaged.path.read_bytes()[:200])
    gone.path.unlink()
    results = score(settings, [damaged, gone, good])
    for scores, says in zip(results, ("damaged", "missing"), strict=False):
        assert list(scores.measured) == ["prompt_fit"] and all(says in why for why in scores.missing.values())
    assert set(results[2].measured) == set(METRICS)


@pytest.mark.parametrize(
    ("role", "lost"),
    [
        ("clip", {"lip", "literal_pull"}),
        ("captioner", {"bert_sim"}),
        ("sentence", {"bert_sim", "prompt_fit"}),
    ],
)
def test_a_missing_model_costs_only_its_scores(settings, subjects, role, lost):
    (subject,) = subjects(1)
    (scores,) = score(without(settings, role), [subject])
    assert set(scores.missing) == lost and set(scores.measured) == set(METRICS) - lost
    assert all("nobody/nothing is not downloaded" in why for why in scores.missing.values())
    assert Scorer(without(settings, role)).is_current(scores, subject)
    assert not Scorer(settings).is_current(scores, subject)


def test_with_no_model_the_process_is_not_asked(settings, subjects, sent):
    bare = without(settings, *SCORING_ROLES)
    assert set(score(bare, subjects(1))[0].missing) == set(METRICS) and not sent
    with pytest.raises(ModelUnavailable):
        Scorer(bare).prompt_fit(["a"], "b", Task())


def test_a_broken_model_is_tried_once(settings, folders, subjects, sent, tmp_path):
    broken = shutil.copytree(folders["clip"], tmp_path / "broken")
    (broken / "open_clip_config.json").write_text("{}")
    settings, pictures = replace(settings, models={**folders, "clip": str(broken)}), subjects(20)
    last = score(settings, pictures)[-1]
    assert "can't be loaded" in last.missing["lip"] and "bert_sim" in last.measured
    assert sum(job.model.folder == broken for job in sent) == 1 and str(tmp_path) not in last.missing["lip"]
    assert not Scorer(settings).is_current(last, pictures[-1])


def test_absent_texts_are_named(settings, subjects):
    bare = Subject(subjects(1)[0].path, meaning=" ")
    nothing, imported = score(settings, [bare, replace(bare, meaning="a crowd")])
    assert not nothing.measured and nothing.caption and "meaning" in nothing.missing["lip"]
    assert set(imported.missing) == {"literal_pull", "prompt_fit"}
    assert Scorer(settings).is_current(nothing, bare)


def test_a_given_caption_is_used_as_it_is_and_ranked_apart(settings, subjects, sent):
    (subject,) = subjects(1)
    caption = Caption(subject.meaning, "designer")
    (given,) = score(without(settings, "captioner"), [replace(subject, caption=caption)])
    assert given.caption == caption and values(given)["bert_sim"] == pytest.approx(1, abs=1e-5)
    assert given.measured["bert_sim"].model != score(settings, [subject])[0].measured["bert_sim"].model


def test_what_makes_scores_out_of_date(settings, subjects, tmp_path):
    (subject,) = subjects(1)
    (scores,) = score(settings, [subject])
    scorer = Scorer(settings)
    assert scorer.is_current(scores, subject) and not scorer.is_current(Scores(), subject)
    assert scorer.is_current(scores, replace(subject, caption=scores.caption))
    for change in (
        {"meaning": "other"},
        {"meaning": ""},
        {"source": "sea"},
        {"caption": Caption("a", "designer")},
    ):
        assert not scorer.is_current(scores, replace(subject, **change))
    other = replace(settings, models={**settings.models, "clip": str(tiny_models.clip(tmp_path / "clip", 1))})
    assert not Scorer(other).is_current(scores, subject)
    assert not Scorer(settings, Eyes()).is_current(scores, subject)
    assert Scorer(without(settings, *SCORING_ROLES)).is_current(scores, subject)


def test_the_vision_model_sees_each_picture_once_and_nothing_else(settings, subjects):
    pictures, eyes = subjects(2), Eyes(ServiceError("refused", "Refused."), "A red\nwall.")
    refused, seen = score(without(settings, "captioner"), pictures, eyes)
    assert refused.missing == {"bert_sim": "Refused."} and seen.caption == Caption(
        "A red wall.", "vision-model"
    )
    assert score(settings, pictures[1:], eyes) == [seen] and len(eyes.asked) == 2
    assert Image.open(io.BytesIO(eyes.asked[0].image)).size == (120, 90)
    assert "people" not in eyes.asked[0].text


def test_a_dead_vision_model_is_asked_once(settings, subjects):
    eyes = Eyes(ServiceError("key", "Wrong key."))
    assert all(scores.missing == {"bert_sim": "Wrong key."} for scores in score(settings, subjects(20), eyes))
    assert len(eyes.asked) == 1


@pytest.mark.skipif(not torch.cuda.is_available(), reason="half precision needs a CUDA GPU")
def test_the_gpu_stays_close_to_the_cpu(settings, subjects, monkeypatch, tmp_path):
    pictures = subjects(5)
    exact = score(settings, pictures)
    monkeypatch.setenv("CMIG_STUDIO_HOME", str(tmp_path / "empty cache"))
    for on_cpu, on_gpu in zip(exact, score(replace(settings, device="cuda"), pictures), strict=True):
        assert not on_gpu.missing and values(on_gpu)["lip"] == pytest.approx(values(on_cpu)["lip"], abs=0.2)
