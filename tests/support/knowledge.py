"""Small made-up files in the formats of ConceptNet and MetaNet, and a loopback server for downloads."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

EDGES = [
    ("HasProperty", "en/shark/n/wn/animal", "en/fierce", 2.0),
    ("AtLocation", "en/shark", "en/fierce", 1.0),
    ("Antonym", "en/minnow", "en/shark", 1.0),
    ("IsA", "en/shark", "en/fish", 6.0),
    ("HasProperty", "en/shark", "en/no_vector", 2.0),
    ("HasProperty", "en/shark", "fr/fish", 2.0),
    ("RelatedTo", "en/shark", "en/court", 2.0),
    ("CapableOf", "en/shark", "en/sleep", 1.0),
    ("NotCapableOf", "en/shark", "en/sleep", 1.0),
    ("AtLocation", "en/lawyer", "en/court", 1.0),
    ("CapableOf", "en/lawyer", "en/argue", 1.0),
    ("Synonym", "en/legal_eagle", "en/lawyer", 1.0),
]
VECTORS = {
    "shark": "1 0", "fierce": "0.6 0.8", "minnow": "0 2", "fish": "0.8 0.6", "sleep": "1 1",
    "lawyer": "0 1", "court": "0.6 0.8", "argue": "0.8 0.6",
}  # fmt: skip
CLASSES = [
    {
        "metaphor": "A RUMOUR IS A WEED",
        "target frame": "Hearsay",
        "source frame": "Zzz_growth",
        "examples": ["an example sentence"],
        "both s and t subcase of": ["TALK IS A PLANT"],
    },
    {
        "metaphor": "TALK IS A PLANT",
        "target frame": None,
        "source frame": None,
        "source subcase of": ["A RUMOUR IS A WEED"],
    },
    *(
        {"metaphor": name}
        for name in ("DEBT IS A SWAMP", "SLEEP IS A HARBOUR", "FAME IS SMOKE", "WORK IS A MILL")
    ),
]
FRAMES = [
    {"frame": "Hearsay", "lus": ["whisper.n", "rumour"]},
    {
        "frame": "Zzz growth",
        "lus": ["sprout.v"],
        "relevant_fn_frames": ["Wild_plants"],
        "subcase of": ["Life"],
    },
]


def conceptnet_files(folder):
    folder.mkdir(exist_ok=True)
    rows = (
        f"/a/[]\t/r/{r}\t/c/{start}\t/c/{end}\t{json.dumps({'weight': w})}\n" for r, start, end, w in EDGES
    )
    (folder / "assertions.csv.gz").write_bytes(gzip.compress("".join(rows).encode()))
    lines = [f"{len(VECTORS)} 2", *(f"{term} {vector}" for term, vector in VECTORS.items())]
    (folder / "numberbatch.txt").write_text("\n".join(lines))
    return [folder / "assertions.csv.gz", folder / "numberbatch.txt"]


def metanet_files(folder):
    folder.mkdir(exist_ok=True)
    for name, records in (("classes.jsonl", CLASSES), ("frames.jsonl", FRAMES)):
        (folder / name).write_text("\n".join(map(json.dumps, records)))
    return [folder / "classes.jsonl", folder / "frames.jsonl"]


class FileServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.ranges = {}, []
        self.honours_ranges, self.most_bytes = True, None

    def serve(self, name, data):
        self.files[f"/{name}"] = data
        return f"http://127.0.0.1:{self.server_port}/{name}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, data = self.server, self.server.files.get(self.path)
        if data is None:
            return self.send_error(404)
        start = int(self.headers["Range"][6:-1]) if server.honours_ranges else 0
        server.ranges.append(start)
        self.send_response(200 if not server.honours_ranges else 206 if start < len(data) else 416)
        if server.honours_ranges:
            span = f"{start}-{len(data) - 1}" if start < len(data) else "*"
            self.send_header("Content-Range", f"bytes {span}/{len(data)}")
        self.send_header("Content-Length", str(len(data[start:])))
        self.end_headers()
        return self.wfile.write(data[start:][: server.most_bytes])

    def log_message(self, *_):
        pass


@pytest.fixture
def file_server():
    server = FileServer()
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
