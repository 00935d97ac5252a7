"""One open project as the window sees it: the studio, and what the designer is looking at."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from msgspec import Struct
from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from cmig_studio.core.errors import ModelUnavailable, ServiceError, StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import Metaphor
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.strategy import Strategy
from cmig_studio.core.task import Task
from cmig_studio.gui.backlog import Backlog
from cmig_studio.gui.thumbnails import Thumbnails
from cmig_studio.gui.widgets.notice import Answers
from cmig_studio.studio.edits import Edit
from cmig_studio.studio.events import Change, Topic
from cmig_studio.studio.jobs import Job
from cmig_studio.studio.orders import Order
from cmig_studio.studio.studio import Studio
from cmig_studio.studio.undo import UndoStep

if TYPE_CHECKING:
    from cmig_studio.sketch.brief import SketchBrief

# A worker can change thousands of records a second; the window follows at this pace.
WORKER_MILLISECONDS = 40
_FIXED_IN_SETTINGS = ("key", "model", "unreachable", "blocked")
Result = TypeVar("Result")
# "focus" is any change to the session's own fields.
Watched = Topic | Literal["focus"]


class Message(NamedTuple):
    text: str = ""
    answers: Answers | None = None
    failure: bool = False


class _Watcher(Struct):
    owner: QObject
    refresh: Callable[[], None]
    topics: set[Watched]
    due: bool = False


class Session(QObject):
    """Panels read the project and redraw from it when `watch` calls them; they keep no copy of it."""

    # The name of a page of the settings.
    settings_wanted = Signal(str)
    _posted = Signal(object)

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.studio, self.document = studio, studio.document
        self.thumbnails = Thumbnails(self.document, self.backlog())
        self.view = "strategies"
        # The widget of each view that has been shown. Panels of the others sleep until they are.
        self.views: dict[str, QWidget] = {}
        # The compare view's layout.
        self.comparing = "pair"
        # The ids of the pictures in the gallery's order.
        self.sequence: list[str] = []
        self.order = Order()
        self.by_hand = False
        self.all_prompts = False
        # The chip under the pointer, whose phrases light up.
        self.lit_attribute = ""
        # The pictures that the stars, flags and exports apply to.
        self.selection: tuple[str, ...] = ()
        # What each column was told to show, by metaphor and strategy.
        self.staged: dict[tuple[str, str], str] = {}
        self.message = Message()
        self._metaphor_id = ""
        self._strategy: Strategy | None = None
        self._watchers: list[_Watcher] = []
        self._topics: set[Watched] = set()
        self._on_their_way: set[Topic] = set()
        self.is_closed = False
        self._gather = QTimer(self, singleShot=True)
        self._gather.timeout.connect(self._announce)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        studio.events.subscribe(self._heard)

    def close(self) -> None:
        self.is_closed = True
        self.studio.events.unsubscribe(self._heard)
        for backlog in self.findChildren(Backlog):
            backlog.close()
        self.studio.close()

    # What is being looked at

    @property
    def metaphor(self) -> Metaphor:
        if not self._metaphor_id or self.document.metaphor(self._metaphor_id).trashed:
            self._metaphor_id = (self.document.metaphors() or [self.document.blank_metaphor()])[-1].id
        return self.document.metaphor(self._metaphor_id)

    @property
    def reasoning(self) -> Reasoning:
        return self.metaphor.reasoning

    @property
    def strategy(self) -> Strategy:
        """The selected column, which follows the two tests until the designer selects another."""
        return self._strategy or self.reasoning.strategy or "dominant"

    @property
    def selected(self) -> list[Picture]:
        return [self.document.picture(id) for id in self.selection]

    def look_closer(self, layout: str) -> None:
        self.set(view="compare", comparing=layout)

    def sketch_brief(self, strategy: Strategy) -> "SketchBrief":
        return self.studio.sketches.live(self.metaphor.id, strategy, self.order.seed or 0)

    def open_metaphor(self, metaphor_id: str) -> None:
        self.set(_metaphor_id=metaphor_id, _strategy=None, selection=())

    def select_strategy(self, strategy: Strategy | None) -> None:
        self.set(_strategy=strategy)

    def set(self, **fields: object) -> None:
        for name, value in fields.items():
            if getattr(self, name) != value:
                setattr(self, name, value)
                self.touch("focus")

    # Acting

    def edit(self, edit: Edit) -> None:
        self.tell("")
        self.attempt(lambda: self.studio.edit(self.metaphor.id, edit))
        # A kept sketch gives way to the live one, so that the edit is seen.
        self.set(staged={key: id for key, id in self.staged.items() if not self._is_kept_sketch(id)})

    def undo(self) -> None:
        self._reveal(self.studio.undo())

    def redo(self) -> None:
        self._reveal(self.studio.redo())

    def update_steps(self, *, second_opinion: bool = True) -> None:
        self.tell("")
        self.attempt(lambda: self.studio.reason(self.metaphor.id, second_opinion=second_opinion))

    def tell(self, text: str, answers: Answers | None = None, *, failure: bool = False) -> None:
        """Shows one message above the pictures, until the next edit. An empty text takes it down."""
        self.set(message=Message(text, answers, failure))

    def answers_to(self, failed: Job[Any], settings_page: str) -> Answers:
        answers: dict[str, Callable[[], object]] = {tr("Retry"): failed.start}
        if isinstance(failed.error, ServiceError) and failed.error.fault in _FIXED_IN_SETTINGS:
            answers[tr("Settings")] = lambda: self.settings_wanted.emit(settings_page)
        elif isinstance(failed.error, ModelUnavailable):
            answers[tr("Models")] = lambda: self.settings_wanted.emit("models")
        return {**answers, tr("Dismiss"): lambda: self.studio.jobs.dismiss(failed)}

    def backlog(self) -> Backlog:
        """A worker for images, which stops with the session."""
        return Backlog(self)

    def attempt(self, act: Callable[[], Result]) -> Result | None:
        """Does something quick, and shows a failure as a message."""
        try:
            return act()
        except StudioError as error:
            self.tell(str(error), failure=True)
            return None

    def run(
        self,
        label: str,
        work: Callable[[Task], Result],
        then: Callable[[Result], object] | None = None,
        kind: str = "task",
    ) -> Job[None]:
        """Does something slow, with progress, Cancel and Retry. `then` runs on the window's thread."""

        def work_then_report(task: Task) -> None:
            result = work(task)
            if then:
                self.post(lambda: then(result))

        return self.studio.jobs.start(kind, label, work_then_report)

    def post(self, call: Callable[[], object]) -> None:
        """Has the window's thread make the call. Safe from any thread."""
        if not self.is_closed:
            self._posted.emit(call)

    # Following changes

    def watch(self, owner: QObject, refresh: Callable[[], None], *topics: Watched, now: bool = True) -> None:
        """Calls `refresh` now, and once for each batch of changes for as long as `owner` lives."""
        self._watchers.append(_Watcher(owner, refresh, set(topics)))
        if now:
            refresh()

    def touch(self, topic: Watched) -> None:
        self._topics.add(topic)
        self._gather.start(0)

    def _reveal(self, step: UndoStep | None) -> None:
        """Goes to the metaphor that an undo changed, so that nothing changes out of sight."""
        self.tell("")
        for id, record in step.after.items() if step else ():
            if (
                isinstance(record, Metaphor)
                and id != self._metaphor_id
                and not self.document.metaphor(id).trashed
            ):
                self.open_metaphor(id)

    def _is_kept_sketch(self, id: str) -> bool:
        return self.document.has_picture(id) and self.document.picture(id).recipe.generator == "sketch"

    def _heard(self, change: Change) -> None:
        if QThread.isMainThread():
            self.touch(change.topic)
        elif change.topic not in self._on_their_way:
            self._on_their_way.add(change.topic)
            self.post(lambda: self._gather_from_worker(change.topic))

    def _gather_from_worker(self, topic: Topic) -> None:
        self._on_their_way.discard(topic)
        self._topics.add(topic)
        if not self._gather.isActive():
            self._gather.start(WORKER_MILLISECONDS)

    def _call(self, call: Callable[[], object]) -> None:
        if not self.is_closed:
            call()

    def _announce(self) -> None:
        topics, self._topics = self._topics, set()
        self._watchers = [watcher for watcher in self._watchers if isValid(watcher.owner)]
        hidden = [widget for name, widget in self.views.items() if name != self.view]
        for watcher in list(self._watchers):
            watcher.due |= bool(watcher.topics & topics)
            if watcher.due and not self.is_closed and not _lies_in(watcher.owner, hidden):
                watcher.due = False
                watcher.refresh()


def _lies_in(owner: QObject, views: list[QWidget]) -> bool:
    return isinstance(owner, QWidget) and any(view.isAncestorOf(owner) for view in views)
