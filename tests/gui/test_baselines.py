import pytest
from msgspec.structs import replace

from cmig_studio.core.picture import Score, Scores
from cmig_studio.core.settings import Service
from cmig_studio.studio import edits
from tests.support.chat_server import chat_server, completion, error  # noqa: F401
from tests.support.driving import button, click, press, settle, type_in

# ruff: noqa: F811

SENTENCE = "The crowd was a roaring river"
ELABORATION = "Commuters pour down a street like <b>rapids</b>."
HAICF = completion({"objects": "people", "meaning": "They moved as one.", "elaboration": ELABORATION})


@pytest.fixture
def board(window):
    type_in(window.workspace.sentence.text, SENTENCE)
    return window.workspace.strategies.board


def compare_with(board, title):
    menu = board.compare.menu()
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == title).trigger()
    settle()
    return next((each for each in board.baselines.values() if each.isVisible()), None)


def connect(window, server):
    window.session.studio.configure(reasoner="custom", endpoints={"custom": Service(server.url, "alpha")})
    settle()


def test_the_plain_sentence_is_sketched_without_the_reasoning_and_says_so(window, board, qtbot):
    column, studio = compare_with(board, "Plain sentence"), window.session.studio
    assert column.prompt.toPlainText() == SENTENCE and not studio.pictures()
    click(button(column, "Generate 1 · free"))
    qtbot.waitUntil(lambda: column.picture is not None)
    picture = column.picture
    assert (picture.recipe.strategy, picture.recipe.prompt) == ("vanilla", SENTENCE)
    drawn_from = studio.document.reasoning_of(picture)
    assert drawn_from.domains == window.session.reasoning.domains and not drawn_from.chips
    assert column.stage.badges[0][0] == "Sketch: domains only" and "reads no prompt" in column.caveat.text()
    assert len({each.stage.size().toTuple() for each in (*board.columns.values(), column)}) == 1
    assert board.width() <= board.parentWidget().width()
    # No attribute reaches it: after an edit of the chips, the same seed draws the same file.
    window.session.edit(edits.keep_attribute("glowing"))
    [again] = studio.baselines.draw(picture.metaphor, "vanilla", replace(window.session.order, seed=0))
    assert studio.document.image(again.wait()).read_bytes() == studio.document.image(picture).read_bytes()


def test_it_is_ranked_and_culled_with_the_others_and_comes_back_with_the_project(
    window, launch, board, qtbot
):
    studio, metaphor = window.session.studio, window.session.metaphor
    pictures = [*studio.generate(metaphor.id), studio.baselines.draw(metaphor.id, "vanilla")[0].wait()]
    for picture, value in zip(pictures, (10, 40, 20, 30), strict=True):
        scores = Scores({"lip": Score(value, "clip", metaphor.reasoning.meaning_text)})
        studio.document.change_picture(picture.id, lambda each, scores=scores: replace(each, scores=scores))
    qtbot.waitUntil(lambda: bool(board.baselines) and board.baselines["vanilla"].picture is not None)
    column = board.baselines["vanilla"]
    assert column.scores.rows["lip"].rank.text() == "#2 of 4"
    click(column.stage)
    press(window, "P")
    assert [each.marks.flag for each in studio.pictures()] == ["none", "none", "none", "pick"]
    click(column.remove)
    assert not column.isVisible() and window.session.selection != (pictures[-1].id,)
    path = studio.document.path
    window.session.close()
    assert launch(path).workspace.strategies.board.baselines["vanilla"].picture.id == pictures[-1].id


def test_haicf_says_that_it_needs_a_language_model(board):
    column = compare_with(board, "HAICF")
    assert "needs a language model" in column.stage.status.text() and button(column, "Connect a model")
    assert compare_with(board, "Nothing") is None


def test_haicfs_prompt_is_written_but_never_sketched(window, board, chat_server, qtbot):
    connect(window, chat_server)
    column = compare_with(board, "HAICF")
    assert "at its price" in column.stage.status.text() and not chat_server.bodies
    chat_server.replies += [error(401, "No."), HAICF]
    click(button(column, "Write the prompt"))
    qtbot.waitUntil(lambda: "key" in column.stage.status.text())
    click(button(column, "Retry"))
    qtbot.waitUntil(lambda: column.prompt.isVisible() and not column.stage.progress.isVisible())
    assert "can't draw" in column.caveat.text()
    assert (column.prompt.toPlainText(), column.byline.text()) == (ELABORATION, "Prompt, by alpha")
    assert not window.session.studio.pictures()


def test_the_price_comes_first_and_the_prompt_is_paid_for_once(
    window, launch, board, chat_server, openai, qtbot
):
    connect(window, chat_server)
    column, studio = compare_with(board, "HAICF"), window.session.studio
    price = studio.baselines.quote("haicf", window.session.order).price_text
    assert "$" in price and not chat_server.bodies + openai.calls
    chat_server.replies.append(HAICF)
    click(button(column, f"Generate 1\n{price}"))
    qtbot.waitUntil(lambda: column.picture is not None)
    assert ELABORATION in openai.calls[-1].json["prompt"] and not column.caveat.isVisible()
    path = studio.document.path
    window.session.close()
    again = launch(path)
    click(again.workspace.strategies.board.baselines["haicf"].more)
    qtbot.waitUntil(lambda: len(again.session.studio.pictures()) == 2)
    assert len(chat_server.bodies) == 1
