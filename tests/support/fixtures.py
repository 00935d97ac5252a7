"""The project of format 1 that every version must open. Its files are never changed."""

import shutil
from pathlib import Path

LAWYER, TIME = "66414e82ed88ea562bd", "66414e832730dffe850"
PICK, TRASHED, PHOTO = "66414e82f2028f2fef5", "66414e82fbd00d40dda", "66414e83294a267289c"
FIRST_ROUND, TWEED = "66414e82f20133b5139", "66414e8cc209e1c8490"


def copy_of_format_1(folder):
    return shutil.copytree(Path(__file__).parent.parent / "fixtures" / "format-1", folder)
