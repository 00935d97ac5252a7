"""The bundle for Linux, macOS or Windows, whichever this runs on: pyinstaller packaging/cmig-studio.spec

It holds the CMIG Studio and the PyTorch that are installed beside PyInstaller.
"""

import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from cmig_studio.core.paths import APP_NAME, resource, shipped

TITLE = "CMIG Studio"
HERE = Path(SPECPATH)
# These import their parts by name, or read their own source.
MODELS = ("diffusers", "open_clip", "sentence_transformers", "transformers")
# Only their fonts are read, from the folder that `package_folder` finds.
FONTS = ("fontpkg_inter", "qtawesome")


def icon():
    """PyInstaller makes the .ico or the .icns from this PNG."""
    reader, path = QImageReader(str(resource("theme", "app.svg"))), str(Path(workpath, "icon.png"))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(path)
    return path


def program(name, *, console):
    return EXE(
        code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False
    )


ICON = icon()
analysis = Analysis(
    [str(HERE / "bundled.py")],
    hiddenimports=[module for package in ("cmig_studio", *MODELS) for module in collect_submodules(package)],
    # torchvision loads its operators by path, under names that PyInstaller does not know.
    binaries=collect_dynamic_libs("torchvision", search_patterns=["*.so", "*.pyd", "*.dylib", "*.dll"]),
    datas=[
        *((str(shipped(folder)), f"cmig_studio/_{folder}") for folder in ("resources", "translations")),
        *(file for package in FONTS for file in collect_data_files(package, include_py_files=True)),
        *(file for package in (*MODELS, "kernels") for file in collect_data_files(package)),
        # `doctor` reports the versions, and the model libraries check each other's.
        *copy_metadata(APP_NAME, recursive=True),
    ],
    module_collection_mode=dict.fromkeys(MODELS, "py"),
    # Triton only serves torch.compile, which the studio does not use. Readline is under the GPL.
    excludes=["hypothesis", "mypy", "pytest", "readline", "tkinter", "triton", "wordfreq"],
)
code = PYZ(analysis.pure)
# A Windows program is either for the terminal or without one, so there are two.
programs = [program(APP_NAME, console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program(TITLE, console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name=APP_NAME, upx=False)

if sys.platform == "linux":
    shutil.copytree(HERE / "linux", Path(DISTPATH, APP_NAME, "desktop"))
elif sys.platform == "darwin":
    project_type = "studio.cmig.project"
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=ICON,
        bundle_identifier="studio.cmig.app",
        version=version(APP_NAME),
        info_plist={
            "CFBundleLocalizations": ["en", *(file.stem for file in shipped("translations").glob("*.po"))],
            "CFBundleDocumentTypes": [{"CFBundleTypeRole": "Editor", "LSItemContentTypes": [project_type]}],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project_type,
                    "UTTypeDescription": f"{TITLE} project",
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["cmig"]},
                }
            ],
        },
    )
