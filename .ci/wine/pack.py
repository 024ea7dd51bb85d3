"""Zips a class, adding students whose ids no checkout on Windows could hold as folders."""

import sys
from pathlib import Path
from zipfile import ZipFile

folder = Path(sys.argv[1])
with ZipFile(sys.argv[2], "w") as archive:
    for path in sorted(folder.rglob("*.*")):
        archive.write(path, path.relative_to(folder))
    for student in ["aux", "who?", "dot."]:
        archive.write(folder / "sample-right/sum.py", f"{student}/sum.py")
