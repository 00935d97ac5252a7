"""Runs every benchmark in turn. Those that need the evaluation data run when its folder is given.

python -m benchmarks [DATA]
"""

import subprocess
import sys

PLAIN = ("window", "scale", "endurance", "sketches", "queue", "files", "scoring", "local_text")
WITH_DATA = ("reasoning", "metcl")

data = sys.argv[1:2]
for name in (*PLAIN, *(WITH_DATA if data else ())):
    print(f"\n== {name}", flush=True)
    subprocess.run(
        [sys.executable, "-m", f"benchmarks.{name}", *(data if name in WITH_DATA else ())], check=True
    )
