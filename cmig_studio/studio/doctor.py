"""What this computer lacks, and how to put it right. A report can be passed on: it holds nothing private."""

import platform
import shlex
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace
from packaging.requirements import Requirement

from cmig_studio.core.errors import Cancelled, StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import APP_NAME, command_name
from cmig_studio.core.task import Task
from cmig_studio.local import hardware
from cmig_studio.local.catalogue import is_hub_id, short_name
from cmig_studio.services import keys
from cmig_studio.studio import connections
from cmig_studio.studio.models import role_title, summary

if TYPE_CHECKING:
    from cmig_studio.studio.studio import Studio

Area = Literal["studio", "libraries", "device", "models", "keyring", "services"]
# A note is something that the studio works without.
State = Literal["ok", "note", "problem"]

CUDA_WHEELS = "https://download.pytorch.org/whl/cu130"


class Finding(Struct, frozen=True):
    area: Area
    name: str
    state: State
    detail: str
    fix: str = ""


def examine(studio: "Studio", task: Task | None = None) -> Iterator[Finding]:
    """It starts the model process, and contacts the services that have been set up and no others."""
    task = task or Task()
    for check in (_libraries, _device, _models, _keyring, _services):
        try:
            for finding in check(studio, task):
                task.check()
                yield shareable(finding)
        except ImportError as error:
            detail = tr("It can't be loaded, so a check was left out.")
            yield shareable(Finding("libraries", str(error.name), "problem", detail, _reinstall()))


def shareable(finding: Finding) -> Finding:
    def cleaned(text: str) -> str:
        home = Path.home()
        return keys.redact(text.replace(str(home), "~") if home.name else text)

    return replace(finding, detail=cleaned(finding.detail), fix=cleaned(finding.fix))


def area_title(area: Area) -> str:
    return {
        "studio": "CMIG Studio",
        "libraries": tr("Libraries"),
        "device": tr("Device"),
        "models": tr("Models"),
        "keyring": tr("Keyring"),
        "services": tr("Services"),
    }[area]


def state_title(state: State) -> str:
    return {"ok": tr("OK"), "note": tr("Optional"), "problem": tr("Problem")}[state]


def report(findings: list[Finding]) -> str:
    lines = []
    for area in dict.fromkeys(finding.area for finding in findings):
        lines.append(area_title(area))
        for finding in (each for each in findings if each.area == area):
            lines.append(f"  [{state_title(finding.state)}] {finding.name}: {finding.detail}")
            lines += [f"      {finding.fix}"] if finding.fix else []
    return "\n".join(lines)


def _libraries(studio: "Studio", task: Task) -> Iterator[Finding]:
    system = f"{metadata.version(APP_NAME)} · Python {platform.python_version()} · {platform.platform()}"
    yield Finding("studio", tr("Version"), "ok", system)
    sound = []
    for need in map(Requirement, metadata.requires(APP_NAME) or ()):
        if need.marker and not need.marker.evaluate({"extra": ""}):
            continue
        found = next((each.version for each in metadata.distributions(name=need.name)), None)
        if found and need.specifier.contains(found, prereleases=True):
            sound.append(f"{need.name} {found}")
        else:
            wrong = tr("Version {found} is installed, and the studio needs {wanted}.")
            detail = wrong.format(found=found, wanted=need.specifier) if found else tr("It is not installed.")
            yield Finding("libraries", need.name, "problem", detail, _reinstall(str(need)))
    yield Finding("libraries", tr("Installed"), "ok", ", ".join(sound))


def _device(studio: "Studio", task: Task) -> Iterator[Finding]:
    wants_gpu, has_card = studio.settings.device != "cpu", hardware.nvidia_bytes() > 0
    if wants_gpu and has_card and not hardware.torch_has_cuda():
        detail = tr("This computer has an NVIDIA card, but this PyTorch is built for the CPU only.")
        fix = _reinstall("--force-reinstall", "torch", "torchvision", "--index-url", CUDA_WHEELS)
        yield Finding("device", tr("NVIDIA GPU"), "problem", detail, fix)
    try:
        device = studio.models.device(task)
    except Cancelled:
        raise
    except StudioError as error:
        automatic = tr("Run: {command}").format(command=f"{command_name()} models device auto")
        broken = studio.settings.device in ("auto", "cpu")
        fix = _reinstall("--force-reinstall", "torch", "torchvision") if broken else automatic
        yield Finding("device", "PyTorch", "problem", str(error), fix)
        return
    if wants_gpu and has_card and hardware.torch_has_cuda() and device == "cpu":
        detail = tr("PyTorch can't use this computer's NVIDIA card.")
        fix = tr("Update the NVIDIA driver, and restart the computer.")
        yield Finding("device", tr("NVIDIA GPU"), "problem", detail, fix)
    yield Finding("device", "PyTorch", "ok", tr("The models run on {device}.").format(device=device))


def _models(studio: "Studio", task: Task) -> Iterator[Finding]:
    settings = studio.settings
    needed = {"text": settings.reasoner == "local", "image": settings.generator == "local"}
    for info in studio.models.all():
        name, detail = role_title(info.role), f"{short_name(info.id)} · {summary(info)}"
        if info.state == "ready":
            yield Finding("models", name, "ok", detail)
        elif is_hub_id(info.id):
            fix = tr("Download it under Models in Settings, or run: {command}")
            fix = fix.format(command=f"{command_name()} models download {info.role}")
            yield Finding("models", name, "problem" if needed.get(info.role) else "note", detail, fix)
        else:
            fix = tr("Choose another under Models in Settings, or run: {command}")
            fix = fix.format(command=f"{command_name()} models use {info.role}")
            yield Finding("models", name, "problem", detail, fix)


def _keyring(studio: "Studio", task: Task) -> Iterator[Finding]:
    import keyring

    try:
        backend = keyring.get_keyring()
        works = backend.priority > 0
        backend.get_password(APP_NAME, "doctor")
    # Each system's keyring fails in a way of its own.
    except Exception:
        works = False
    if works:
        yield Finding("keyring", tr("Keys"), "ok", tr("They are kept in {name}.").format(name=backend.name))
    else:
        detail = tr("No keyring answers, so a key is kept only until you quit.")
        fix = tr("Install and unlock a keyring such as GNOME Keyring or KWallet, or set {variables}.")
        fix = fix.format(variables=", ".join(keys.KEY_VARIABLES.values()))
        yield Finding("keyring", tr("Keys"), "note", detail, fix)


def _services(studio: "Studio", task: Task) -> Iterator[Finding]:
    settings, tried = studio.settings, False
    for page, saved, services in (
        (tr("Reasoners"), settings.endpoints, connections.reasoners(studio)),
        (tr("Generators"), settings.generators, connections.generators(studio)),
    ):
        for service in (each for each in services if each.is_service):
            chosen = service.in_use or service.name in saved
            if chosen or (service.takes_key and service.key_place(task) != "nowhere"):
                tried = True
                yield _service(service, page, "problem" if chosen else "note", task)
    if not tried:
        detail = tr("None is set up, so none was contacted. Reasoning and sketches work without one.")
        yield Finding("services", tr("Services"), "ok", detail)


def _service(service: connections.Connection, page: str, failing: State, task: Task) -> Finding:
    name = f"{service.title} ({page})"
    try:
        return Finding("services", name, "ok", service.check(task))
    except Cancelled:
        raise
    except StudioError as error:
        fix = tr("Its address, key and model are under {page} in Settings.").format(page=page)
        return Finding("services", name, failing, str(error), fix)


def _reinstall(*arguments: str) -> str:
    if getattr(sys, "frozen", False):
        return tr(
            "A bundle's libraries can't be changed. Use another bundle, or install the studio with pip."
        )
    if not arguments:
        return tr("Install the studio again.")
    command = " ".join(f'"{each}"' if shlex.quote(each) != each else each for each in arguments)
    return tr("Run: {command}").format(command=f"{sys.executable} -m pip install {command}")
