"""Nine cloud pictures in one press, beside the slowest of them drawn alone.

    python -m benchmarks.queue [--seconds 8] [--cold]

The services are the tests' loopback servers, in this process. Each picture is a 1024-pixel PNG of about
2 MB, and takes from half of `--seconds` to all of it. A timing ends when the last picture is on the disk.
With `--cold` the queue is not warmed up first, so the nine also wait for the imports.
"""

import argparse
import io
import os
import tempfile
import time
from pathlib import Path

from PIL import Image

from cmig_studio import Studio
from cmig_studio.studio.orders import Order
from tests.support.image_servers import CLOUD
from tests.support.image_servers.base import ImageServer


def grainy_picture() -> bytes:
    file = io.BytesIO()
    Image.merge("RGB", [Image.effect_noise((1024, 1024), 6) for _ in range(3)]).save(file, "PNG")
    return file.getvalue()


def timed(kind: type[ImageServer], seconds: list[float], order: Order, picture: bytes, folder: Path) -> float:
    with kind() as server, Studio(folder, server.settings(local_only=True)) as studio:
        server.seconds, server.picture = seconds, picture
        metaphor = studio.add(studio.analyze("Time is a thief"))
        started = time.perf_counter()
        pictures = studio.generate(metaphor.id, order)
        elapsed = time.perf_counter() - started
        assert len(pictures) == len(server.jobs) == len(seconds)
    return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8.0, help="how long the slowest picture takes")
    parser.add_argument("--cold", action="store_true", help="as the command line draws")
    arguments = parser.parse_args()
    slowest = arguments.seconds
    # The slowest is the last to be sent, which is the worst case.
    spread = [slowest * (8 + step) / 16 for step in range(9)]
    picture = grainy_picture()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"CMIG_STUDIO_HOME": scratch, "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
        print(f"service  nine    one alone  nine / alone  nine / the server's {slowest:g} s  (target 1.2)")
        for kind in CLOUD:
            folder = Path(scratch, kind.generator)
            if not arguments.cold:
                with Studio(folder) as studio:
                    studio.queue.warm_up(Order(generators=(kind.generator,)))
            nine = timed(kind, spread, Order(count=3), picture, folder)
            one = timed(kind, [slowest], Order(strategies=("dominant",)), picture, folder)
            print(f"{kind.generator:<7}{nine:6.2f} s {one:6.2f} s {nine / one:10.2f} {nine / slowest:13.2f}")


if __name__ == "__main__":
    main()
