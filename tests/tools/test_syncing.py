"""A file is only safe from a power cut once the folder that names it is synced too."""

from pathlib import Path

import pytest

LOGGING_FSYNC = r"""#include <stdio.h>
#include <stdlib.h>
int fsync(int file) {
    char link[32];
    sprintf(link, "/proc/self/fd/%d", file);
    fprintf(stderr, "synced %s\n", realpath(link, NULL));
    return 0;
}
"""


@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize("name", ["one", "./one", "new/one"])
def test_a_files_folder_is_synced_last(shell, command, name):
    Path("fsync.c").write_text(LOGGING_FSYNC)
    shell("cc -shared -fPIC -o fsync.so fsync.c")
    said = shell(f"LD_PRELOAD=./fsync.so cellsweep {command} data/scenarios/market.json --out {name} 2>&1")
    *earlier, last = [line.removeprefix("synced ") for line in said.splitlines() if line.startswith("synced ")]
    assert Path(last) == Path(name).resolve().parent and earlier[-1].endswith(".tmp")
