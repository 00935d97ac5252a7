"""A planted key and a planted private note, followed through the whole product."""

import io
import os
import shutil
import subprocess
import zipfile

import pytest
from PIL import Image

from cmig_studio import Studio
from cmig_studio.core.picture import Pin
from cmig_studio.core.project import Note
from tests.support.commands import cmig
from tests.support.image_servers import OpenAIServer

NOTE = "the client has no taste"


def readable(path):
    """All that a determined reader could get out of a file or a folder."""
    if path.is_dir():
        return b"".join(each.name.encode() + readable(each) for each in path.iterdir())
    data = path.read_bytes()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            data += b"".join(map(archive.read, archive.namelist()))
    if path.suffix == ".pdf":
        data += b" ".join(subprocess.run(["pdftotext", path, "-"], capture_output=True).stdout.split())
    if path.suffix == ".png":
        with Image.open(io.BytesIO(data)) as image:
            data += repr(image.text).encode()
    return data


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_neither_gets_out(no_models, home, tmp_path):
    project, for_client, said = tmp_path / "project", tmp_path / "client", []
    for_client.mkdir()
    with OpenAIServer() as server:
        key = server.environment["OPENAI_API_KEY"]

        def command(*arguments, status=0):
            done = cmig(*arguments, env={**os.environ, **server.environment})
            assert done.returncode == status, done.stderr
            said.append(done.stdout + done.stderr)

        draw = "run", "Time is money", "--project", project, "--generator", "openai", "--no-score"
        command(*draw)
        with Studio(project) as studio:
            private, document = Note(NOTE), studio.document
            ids = [picture.id for picture in studio.pictures()]
            document.change_project("Note", note=private)
            document.change_metaphor(document.metaphors()[0].id, "Note", note=private)
            document.mark(ids, "Note", note=private, pins=(Pin(0.5, 0.5, note=private),))
            document.mark(ids[:1], "Note", note=Note("warmer please", for_client=True))
        server.fail("key")
        command(*draw, status=1)
        for name, *options in (
            ["deck.pdf"],
            ["deck.pptx"],
            ["sheet.pdf", "--contact-sheet"],
            ["table.csv"],
            ["client"],
            ["working", "--form", "working"],
        ):
            command("export", project, for_client / name, *options)
        command("export", project, tmp_path / "backup.zip")
        said.append(cmig("doctor", env={**os.environ, **server.environment}).stdout)

    assert b"warmer please" in readable(for_client / "deck.pdf")
    assert NOTE.encode() in readable(tmp_path / "backup.zip")
    assert NOTE.encode() not in readable(for_client) + readable(home) + "".join(said).encode()
    assert key.encode() not in readable(tmp_path) + readable(home) + "".join(said).encode()
