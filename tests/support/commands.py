"""Runs `cmig-studio` in a process of its own, as a person's shell would."""

import json
import subprocess
import sys


def cmig(*arguments, env=None):
    command = [sys.executable, "-m", "cmig_studio", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, env=env)


def records(*arguments, status=0):
    done = cmig(*arguments, "--json")
    assert done.returncode == status, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
