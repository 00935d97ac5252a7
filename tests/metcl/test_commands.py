import pytest

from cmig_studio.core.settings import Service, Settings, save_settings
from tests.support.chat_server import chat_server as chat_server
from tests.support.chat_server import completion
from tests.support.commands import cmig, records
from tests.support.knowledge import conceptnet_files, metanet_files

pytestmark = pytest.mark.usefixtures("no_models")


def test_combine_writes_a_cocos_file_that_gives_the_same_and_goes_on_past_a_bad_one(tmp_path):
    [first] = records("combine", "lawyer", "shark", "--max", "4", "--save-kb", tmp_path)
    assert list(first) == ["head", "modifier", "properties", "scenario_probability"]
    assert len(first["properties"]) == 4 and 0 < first["scenario_probability"] < 1
    assert first["properties"][0] == {"name": "ruthless", "probability": 0.95, "origin": "modifier"}
    (tmp_path / "bad").write_text("Title: x\nT(head), odd, 2")
    (tmp_path / "none").write_text("Head Concept Name: a\nModifier Concept Name: b\n")
    files = tmp_path / "bad", tmp_path / "lawyer-shark.txt", tmp_path / "none"
    bad, again, none = records("combine", "--kb", *files, "--max", "4", status=1)
    assert again == first and bad["text"] == str(files[0]) and "Line 2" in bad["error"]
    assert (none["properties"], none["scenario_probability"]) == ([], None)


def test_combine_takes_a_list_and_explains(tmp_path):
    (tmp_path / "list.csv").write_text("text,target,source\n,lawyer,shark\nTime is money,,\n,time,zorblax\n")
    shark, money, unknown = records("combine", "--file", tmp_path / "list.csv", "--explain", status=1)
    assert money["modifier"] == "money" and "not in the lexicon" in unknown["error"]
    assert [each["fate"] for each in shark["explanation"] if each["name"] == "finned"] == ["blocked"]
    assert shark["readings"][0]["scenario_probability"] <= shark["scenario_probability"]
    assert "finned" in cmig("combine", "lawyer", "shark").stdout


def test_conceptnet_and_metanet_are_loaded_from_files(tmp_path):
    assert cmig("knowledge", "conceptnet", *conceptnet_files(tmp_path)).returncode == 0
    [found] = records("combine", "lawyer", "shark", "--knowledge", "conceptnet")
    assert {each["name"] for each in found["properties"]} == {"fierce", "fish", "-minnow", "argue"}
    assert cmig("knowledge", "metanet", *metanet_files(tmp_path)[::-1]).returncode == 0
    [found] = records("combine", "--family", "DEBT IS A SWAMP", "--taxonomy", "metanet")
    assert (found["head"], found["modifier"]) == ("debt", "swamp")


def test_a_service_writes_prototypes_and_picks_families(chat_server):
    save_settings(Settings(endpoints={"mine": Service(chat_server.url, "alpha")}))
    traits = [{"name": "sly", "percent": 90}, {"name": "quick", "percent": 70}]
    chat_server.replies = [completion({"typical": traits, "always": [], "never": []})] * 2
    [found] = records("combine", "boss", "fox", "--knowledge", "llm", "--reasoner", "mine")
    assert found["properties"][0] == {"name": "sly", "probability": 0.9, "origin": "both"}
    chat_server.replies = [completion({"families": ["LOVE IS WAR"], "fits": True})]
    [found] = records("classify", "She won him over", "--method", "llm", "--reasoner", "mine")
    assert found["family"] == "LOVE IS WAR"


def test_classify_answers_without_a_model_and_says_which_method(tmp_path):
    rows = '{"text": "It pulls us under", "target": "debt", "source": "swamp"}\n'
    rows += '{"text": " "}\n{"text": "Fame is smoke"}'
    (tmp_path / "list.jsonl").write_text(rows)
    options = "--taxonomy", metanet_files(tmp_path)[0], "--extended", "builtin"
    debt, blank, fame = records("classify", "--file", tmp_path / "list.jsonl", *options, status=1)
    assert [each["families"][0]["name"] for each in (debt, fame)] == ["DEBT IS A SWAMP", "FAME IS SMOKE"]
    assert len(debt["families"]) == 5 and debt["method"] == "instant" and "error" in blank
    assert debt["added"]["name"] == "DEBT IS SWAMP" and debt["added"]["properties"]
