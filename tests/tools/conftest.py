"""Tests with the real tools that users put around cellsweep. CELLSWEEP names the binary; .ci/run installs the rest."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver

ROOT = Path(__file__).resolve().parents[2]
CHROMIUM_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1240,1000"""

pytest.register_assert_rewrite("page_commands")


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """A fresh working folder with a copy of data/, and cellsweep on the PATH."""
    binary = Path(os.environ.get("CELLSWEEP", ROOT / "target/release/cellsweep")).resolve()
    monkeypatch.setenv("PATH", f"{binary.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "data", "data")


@pytest.fixture
def shell():
    def run(command):
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", command], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def page_text():
    return lambda name: (ROOT / name).read_text()


@pytest.fixture
def browse():
    """Opens a page; afterwards, checks that the console is clean and that nothing else was fetched."""
    options, opened = webdriver.ChromeOptions(), []
    options.binary_location = shutil.which("chromium") or ""
    for flag in CHROMIUM_FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:

        def open_page(name, ending="", width=1280):
            screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
            opened.append(Path(name).resolve().as_uri())
            browser.get("about:blank")
            browser.get(opened[-1] + ending)
            return browser

        yield open_page
        assert browser.get_log("browser") == []
        events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
        urls = [e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"]
        assert [url for url in urls if not url.startswith("data:")] == opened
