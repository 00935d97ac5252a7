import json
import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_after_200_kills_the_project_opens_with_every_finished_picture_and_saved_edit(tmp_path, pytestconfig):
    command = [sys.executable, "-m", "tests.support.kills", tmp_path, "200", "0.25"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    rounds = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(rounds) == 200, done.stderr
    assert [each for each in rounds if not each["killed"]] == []
    assert [
        each for each in rounds if each["lost_pictures"] or each["lost_saved_edits"] or each["damage"]
    ] == []
    assert sum(each["pictures"] for each in rounds) > 0
