"""What can be tested without building a bundle. `make prove-bundle` tests a real one."""

import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[1] / "tools"


@pytest.fixture
def archive(monkeypatch):
    monkeypatch.syspath_prepend(TOOLS)
    return import_module("bundling.archive")


@pytest.mark.skipif(sys.platform == "darwin", reason="Python cannot open a disk image")
def test_an_archive_is_delivered_only_if_it_is_under_the_limit(archive, tmp_path, monkeypatch):
    (folder := tmp_path / "Bandit Arcade").mkdir()
    (folder / "program").write_text("it")
    packed, dist = archive.pack(folder), tmp_path / "dist"
    monkeypatch.setattr(archive, "MAX_BYTES", packed.stat().st_size)
    with pytest.raises(SystemExit, match="must be under"):
        archive.deliver(packed, dist)
    assert not dist.exists()
    monkeypatch.setattr(archive, "MAX_BYTES", packed.stat().st_size + 1)
    shutil.unpack_archive(archive.deliver(packed, dist), tmp_path / "unpacked")
    assert [file.read_text() for file in tmp_path.glob("unpacked/**/program")] == ["it"]


@pytest.mark.slow
def test_the_entry_point_takes_the_command_line_of_a_child_process(monkeypatch):
    from bandit_core.process import ChildProcess

    entry, popen = TOOLS / "bundling" / "entry.py", subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda words, **how: popen([words[0], "-P", entry, *words[1:]], **how)
    )
    child = ChildProcess()
    try:
        assert child.submit(sys.getdefaultencoding).result(60) == "utf-8"
    finally:
        child.close()
