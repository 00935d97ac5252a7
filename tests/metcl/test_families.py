import zlib

import msgspec
import numpy as np
import pytest

from cmig_studio import Studio
from cmig_studio.core.errors import BadInput
from cmig_studio.core.task import Task
from cmig_studio.metcl.catalogue import Family, catalogue, conventional
from cmig_studio.metcl.families import metanet
from cmig_studio.metcl.families.classifier import Classifier
from cmig_studio.metcl.families.query import Query, content_words
from tests.support.knowledge import file_server as file_server
from tests.support.knowledge import metanet_files

pytestmark = pytest.mark.usefixtures("no_models")


class BagOfWords:
    """Stands for the local models: texts are alike as far as they share words."""

    fingerprint = "bag"

    def __init__(self):
        self.embedded = []

    def model(self, role):
        return self

    def embed_texts(self, role, texts, task):
        self.embedded += texts
        vectors = np.zeros((len(texts), 1024), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(word.encode()) % 1024 for word in content_words(text) or [""]]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def entail(self, premise, hypotheses, task):
        return [0.9 if "smoke" in each else 0.1 for each in hypotheses]


@pytest.fixture
def studio():
    with Studio() as studio:
        yield studio


@pytest.fixture
def files(tmp_path):
    return metanet_files(tmp_path)


def test_the_catalogue_is_large_and_each_sample_belongs_to_its_family(studio):
    assert len({family.name for family in catalogue()}) == len(catalogue()) >= 300
    assert conventional("rage", "furnace").name == "ANGER IS HEAT" and not conventional("rage", "spoon")
    missed = [
        family.sample
        for family in catalogue()
        if not any(
            each.fits and each.name == family.name
            for each in studio.families.classify(family.sample, method="instant").matches
        )
    ]
    assert len(missed) <= 0.05 * len(catalogue()), missed


@pytest.mark.parametrize(
    ("text", "family"),
    [
        ("His fury was an inferno", "ANGER IS FIRE"),
        ("The plumber is a walrus", "PEOPLE ARE ANIMALS"),
        ("Her ideas are tulips", "IDEAS ARE PLANTS"),
        ("Grief is a spreadsheet", None),
        ("The spoon is a cathedral", None),
    ],
)
def test_the_instant_method_names_the_family_or_finds_it_new(studio, text, family):
    found = studio.families.at_once(studio.analyze(text))
    assert (found.family and found.family.name) == family and len(found.matches) == 5


def test_siblings_keep_the_target_and_open_as_they_read(studio):
    reasoning = studio.analyze("Resentment is a furnace")
    siblings = studio.families.siblings(reasoning)
    assert len(siblings) > 3 and "ANGER IS HEAT" not in [each.name for each in siblings]
    for sibling in siblings:
        opened = studio.adopt(studio.families.sibling_idea(reasoning, sibling)).reasoning
        assert opened.text == f"Resentment is {sibling.image}" and opened.target == reasoning.target
        assert opened.source in opened.text and opened.kept


def test_without_its_model_the_default_method_still_answers_and_says_how(studio):
    found = studio.families.classify("Time is money")
    assert (found.method, found.family.name) == (
        "instant",
        "TIME IS MONEY",
    ) and "not downloaded" in found.note


@pytest.mark.parametrize(
    "query",
    [
        Query("Look at that", "debt", "swamp"),
        Query("We sank in a swamp of debt"),
        Query("A swamp of debt", "we", "it", True),
    ],
)
def test_the_sentence_model_matches_each_side_and_never_sees_an_example(files, query):
    models = BagOfWords()
    found = Classifier(metanet.read_taxonomy(files[0]), lambda: models).local(query, Task())
    assert found.method == "local" and found.matches[0].name == "DEBT IS A SWAMP"
    assert (
        0.5 < sum(each.score for each in found.matches) <= 1.0001
        and "an example sentence" not in models.embedded
    )


@pytest.mark.parametrize(
    ("pair", "family"), [(("debt", "swamp"), "DEBT IS A SWAMP"), (("fame", "smoke"), "FAME IS SMOKE")]
)
def test_the_pair_that_the_parser_favours_settles_a_sentence_with_two_metaphors(files, pair, family):
    query = Query("Debt is a swamp and fame is smoke", pairs=((*pair, 4), (*pair, -9), ("it", "swamp", 9)))
    found = Classifier(metanet.read_taxonomy(files[0]), BagOfWords).local(query, Task())
    assert found.matches[0].name == family


def test_a_word_reaches_a_family_through_the_scene_that_lists_it():
    names = ("WORK IS A MACHINE", "WORK IS WAR", "WORK IS A JOURNEY")
    classifier = Classifier(metanet.Taxonomy(tuple(Family(name, (), ()) for name in names)), BagOfWords)
    for source, name in zip(("cog", "siege", "detour"), names, strict=True):
        assert classifier.local(Query("Look at that", "work", source), Task()).matches[0].name == name


def test_a_plain_sentence_brings_the_pairs_that_the_parser_weighed(studio):
    text = "Inflation devours our savings"
    assert max(studio.families.query(text).pairs, key=lambda pair: pair[2])[1] == "devours"
    assert not studio.families.query(text, "inflation", "beast").pairs


def test_entailment_reranks_the_shortlist(files):
    classifier = Classifier(metanet.read_taxonomy(files[0]), BagOfWords)
    assert classifier.entailment(Query("???"), Task()).family.name == "FAME IS SMOKE"


def test_frame_look_up_needs_both_words_to_evoke_their_frames(studio, files):
    def family(source, **how):
        return studio.families.classify(
            "Text", "whispers", source, taxonomy=files[0], method="frames", **how
        ).family

    assert family("sprouted", frames=files[1]).name == "A RUMOUR IS A WEED"
    assert family("melted", frames=files[1]) is None
    with pytest.raises(BadInput, match="frames as well"):
        family("sprouted")


@pytest.mark.parametrize("method", ["llm", "llm-few-shot"])
def test_a_language_model_can_only_choose_from_the_taxonomy(studio, files, monkeypatch, method):
    class Model:
        def ask(self, messages, reply, task):
            assert "WORK IS A MILL" in messages[0].text and "an example sentence" not in messages[0].text
            assert ("Examples" in messages[0].text) == (method == "llm-few-shot")
            return msgspec.convert(
                {"families": ["INVENTED", "fame is smoke ", "WORK IS A MILL"], "fits": True}, reply
            )

    monkeypatch.setattr("cmig_studio.studio.families.make_chat", lambda *_: Model())
    found = studio.families.classify("Her name drifted away", taxonomy=files[0], method=method)
    assert [each.score for each in found.matches] == [
        1,
        0.5,
        0,
        0,
        0,
    ] and found.family.name == "FAME IS SMOKE"


def test_a_class_gives_candidates_nearest_first_and_then_a_combination(studio, files):
    taxonomy = metanet.read_taxonomy(*files)
    family = taxonomy.family("a rumour is a weed")
    assert taxonomy.candidates(family, 1) == ["zzz growth", "weed", "wild plants", "life", "plant"]
    pair = studio.blender.pair_for_family(taxonomy, "Debt is a swamp")
    assert (pair.head.concept, pair.modifier.concept) == ("debt", "swamp")


@pytest.mark.parametrize("line", ["{", '{"metaphor": 3}', '{"metaphor": " "}', "[]", "[" * 100_000], ids=len)
def test_a_malformed_taxonomy_names_the_line(files, line):
    files[0].write_text(f"{files[0].read_text()}\n\n{line}")
    with pytest.raises(BadInput, match=r"classes\.jsonl: line 8 "):
        metanet.read_taxonomy(files[0])


def test_metanet_is_kept_from_a_download(studio, files, file_server, monkeypatch):
    urls = [file_server.serve(f"metanet_{path.name}", path.read_bytes()) for path in files]
    monkeypatch.setattr(metanet, "OFFICIAL_FILES", urls)
    with pytest.raises(BadInput, match="cmig-studio knowledge metanet"):
        studio.families.classifier("metanet")
    assert studio.families.load_metanet() == 6
    assert studio.families.classifier("metanet").taxonomy == metanet.read_taxonomy(*files)
