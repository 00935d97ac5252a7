import subprocess
import sys

WINDOW_CALLS = """
import sys
from cmig_studio.core.picture import Recipe
from cmig_studio.core.settings import Settings
from cmig_studio.generators.registry import GENERATORS, make_generator
for name in GENERATORS.keys() - {"local"}:
    it = make_generator(name, Settings())
    assert it.name == name and it.label
    it.model, it.capabilities, it.url, it.suggested_models, it.price(Recipe())
    it.notice(), it.prompt_cut("x")
print(*{"keyring", "openai", "httpx2", "ssl", "socket", "PIL", "numpy"} & set(sys.modules), end="")
"""


def test_what_the_window_asks_needs_no_keyring_network_or_heavy_import():
    assert subprocess.run([sys.executable, "-c", WINDOW_CALLS], check=True, capture_output=True).stdout == b""
