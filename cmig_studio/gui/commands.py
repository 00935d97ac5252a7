"""Every menu command, as one table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from cmig_studio.core.i18n import tr
from cmig_studio.gui import culling, projects, transfer
from cmig_studio.gui.bars.tabs import close_metaphor, metaphor_title, new_metaphor, step_through_metaphors
from cmig_studio.gui.generating import generate
from cmig_studio.gui.language import list_languages
from cmig_studio.gui.palette import CommandPalette
from cmig_studio.gui.picture_menu import save_svg
from cmig_studio.gui.steps.prompt import copy_prompt
from cmig_studio.gui.welcome import open_sample
from cmig_studio.gui.widgets.basics import add_item, literal, live_menu
from cmig_studio.studio import edits
from cmig_studio.studio.browsing import stars_title

if TYPE_CHECKING:
    from cmig_studio.gui.window import Window


class Command(NamedTuple):
    name: str
    title: str
    run: Callable[["Window"], object]
    # In Qt's notation, where Ctrl is Cmd on a Mac.
    keys: tuple[str, ...] = ()
    # For a command that is a switch: whether it is on.
    checked: Callable[["Window"], bool] | None = None


class Submenu(NamedTuple):
    title: str
    fill: Callable[["Window", QMenu], None]


def _show(view: str) -> Callable[["Window"], None]:
    return lambda window: window.session.set(view=view)


def _switch(setting: str, title: str) -> Command:
    def is_on(window: "Window") -> bool:
        return bool(getattr(window.session.studio.settings, setting))

    return Command(setting, title, lambda w: w.session.studio.configure(**{setting: not is_on(w)}), (), is_on)


def _rating(stars: int) -> Command:
    title = tr("Rate: {stars}").format(stars=stars_title(stars))
    return Command(f"stars_{stars}", title, lambda w: culling.rate(w.session, stars), (str(stars),))


def _branch(window: "Window") -> None:
    for picture in window.session.selected[:1]:
        culling.branch(window.session, picture)


def _paste(window: "Window") -> None:
    session = window.session
    transfer.paste(
        session, window.workspace.strategies.board.chosen_column() if session.view == "strategies" else ""
    )


def _export(window: "Window") -> None:
    from cmig_studio.gui.delivery.dialog import ExportDialog

    ExportDialog(window, window.session).show()


def _ask_people(window: "Window") -> None:
    from cmig_studio.gui.study.dialog import StudyDialog

    StudyDialog(window, window.session).show()


def _check_computer(window: "Window") -> None:
    from cmig_studio.gui.doctor import DoctorDialog

    DoctorDialog(window, window.session).show()


def _search(window: "Window") -> None:
    CommandPalette(window, tr("Commands"), window.commands.values())


def _list_shortcuts(window: "Window") -> None:
    CommandPalette(
        window, tr("Keyboard Shortcuts"), (each for each in window.commands.values() if each.shortcuts())
    )


def _list_closed(window: "Window", menu: QMenu) -> None:
    session = window.session

    def reopen(metaphor_id: str) -> None:
        session.document.change_metaphor(metaphor_id, tr("Reopen the metaphor"), trashed=False)
        session.open_metaphor(metaphor_id)

    for metaphor in session.document.metaphors(trashed=True):
        if metaphor.reasoning.text or metaphor.reasoning.domains or metaphor.base:
            add_item(menu, metaphor_title(metaphor), partial(reopen, metaphor.id))
    if menu.isEmpty():
        menu.addAction(tr("None")).setEnabled(False)


def _list_themes(window: "Window", menu: QMenu) -> None:
    studio = window.session.studio
    for theme, title in (("system", tr("Follow the system")), ("dark", tr("Dark")), ("light", tr("Light"))):
        add_item(menu, title, partial(studio.configure, theme=theme), studio.settings.theme == theme)


# None is a separator.
MENUS: dict[str, list[Command | Submenu | None]] = {
    tr("File"): [
        Command("new", tr("New Project"), lambda w: w.open(None), ("Ctrl+N",)),
        Command("open", tr("Open…"), projects.open_project, ("Ctrl+O",)),
        Submenu(tr("Open Recent"), projects.list_recent),
        None,
        Command("save", tr("Save"), projects.save, ("Ctrl+S",)),
        Command("save_as", tr("Save As…"), projects.save_as, ("Ctrl+Shift+S",)),
        None,
        Command(
            "import", tr("Import Pictures…"), lambda w: transfer.choose_and_import(w, w.session), ("Ctrl+I",)
        ),
        Command("export", tr("Export…"), _export, ("Ctrl+E",)),
        Command("study", tr("Ask People…"), _ask_people),
        None,
        Command("settings", tr("Settings…"), lambda w: w.show_settings("reasoners"), ("Ctrl+,",)),
        Command("quit", tr("Quit"), lambda w: w.close(), ("Ctrl+Q",)),
    ],
    tr("Edit"): [
        Command("undo", tr("Undo"), lambda w: w.session.undo(), ("Ctrl+Z",)),
        Command("redo", tr("Redo"), lambda w: w.session.redo(), ("Ctrl+Shift+Z", "Ctrl+Y")),
        None,
        Command("new_metaphor", tr("New Metaphor"), lambda w: new_metaphor(w.session), ("Ctrl+T",)),
        Command(
            "close_metaphor",
            tr("Close Metaphor"),
            lambda w: close_metaphor(w.session, w.session.metaphor.id),
            ("Ctrl+W",),
        ),
        Submenu(tr("Reopen a Closed Metaphor"), _list_closed),
        None,
        Command("reason", tr("Update the Steps"), lambda w: w.session.update_steps(), ("Ctrl+R",)),
        Command("swap", tr("Swap Target and Source"), lambda w: w.session.edit(edits.swap_domains())),
        Command(
            "copy_prompt",
            tr("Copy Prompt"),
            lambda w: copy_prompt(w.session, w.session.strategy),
            ("Ctrl+Shift+C",),
        ),
        Command("generate", tr("Generate"), lambda w: generate(w.session), ("Ctrl+Return", "Ctrl+Enter")),
    ],
    # Lightroom's keys. A text field takes them first, so they sleep while typing.
    tr("Picture"): [
        *(_rating(stars) for stars in range(6)),
        None,
        Command("pick", tr("Pick"), lambda w: culling.flag(w.session, "pick"), ("P",)),
        Command("reject", tr("Reject"), lambda w: culling.flag(w.session, "reject"), ("X",)),
        Command("unflag", tr("Remove Flag"), lambda w: culling.flag(w.session, "none"), ("U",)),
        Command(
            "trash", tr("Move to the Trash"), lambda w: culling.trash(w.session), ("Del", "Ctrl+Backspace")
        ),
        None,
        Command(
            "copy",
            tr("Copy Picture"),
            lambda w: transfer.copy_pictures(w.session, w.session.selected),
            ("Ctrl+C",),
        ),
        Command("paste", tr("Paste Picture"), _paste, ("Ctrl+V",)),
        Command("branch", tr("Branch from This Picture"), _branch, ("Ctrl+B",)),
        Command("svg", tr("Save Sketch as SVG…"), lambda w: save_svg(w, w.session)),
    ],
    tr("View"): [
        Command("ideas", tr("Ideas"), _show("ideas"), ("Ctrl+1",)),
        Command("strategies", tr("Strategies"), _show("strategies"), ("Ctrl+2",)),
        Command("history", tr("History"), _show("history"), ("Ctrl+3",)),
        Command("gallery", tr("Gallery"), _show("gallery"), ("G", "Ctrl+4")),
        Command("single", tr("One Picture"), lambda w: w.session.look_closer("single"), ("E",)),
        Command("pair", tr("Compare Two"), lambda w: w.session.look_closer("pair"), ("C", "Ctrl+5")),
        Command("survey", tr("Survey"), lambda w: w.session.look_closer("survey"), ("N",)),
        None,
        Command(
            "next",
            tr("Next Metaphor"),
            lambda w: step_through_metaphors(w.session, 1),
            ("Ctrl+Tab", "Ctrl+]"),
        ),
        Command(
            "previous",
            tr("Previous Metaphor"),
            lambda w: step_through_metaphors(w.session, -1),
            ("Ctrl+Shift+Tab", "Ctrl+["),
        ),
        None,
        _switch("hide_scores", tr("Hide Scores Until I Have Chosen")),
        Submenu(tr("Theme"), _list_themes),
        Submenu(tr("Language"), list_languages),
    ],
    tr("Help"): [
        Command("search", tr("Search the Commands…"), _search, ("Ctrl+K",)),
        Command("shortcuts", tr("Keyboard Shortcuts"), _list_shortcuts, ("Ctrl+/", "F1")),
        None,
        Command("sample", tr("Open the Sample Project"), open_sample),
        Command("doctor", tr("Check This Computer") + "…", _check_computer),
    ],
}


def build_menus(window: "Window", bar: QMenuBar) -> dict[str, QAction]:
    """Fills the bar, and returns each command's action by its name."""
    actions = {}
    for title, items in MENUS.items():
        menu = bar.addMenu(literal(title))
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Submenu):
                live_menu(menu.addMenu(literal(item.title)), partial(item.fill, window))
            else:
                actions[item.name] = _action(window, menu, item)
    return actions


def _action(window: "Window", menu: QMenu, command: Command) -> QAction:
    action = add_item(menu, command.title, lambda: window.session.attempt(lambda: command.run(window)))
    action.setShortcuts([QKeySequence(keys) for keys in command.keys])
    if checked := command.checked:
        action.setCheckable(True)
        window.session.watch(action, lambda: action.setChecked(checked(window)), "settings", "focus")
    return action
