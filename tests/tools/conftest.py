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


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in CHROMIUM_FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or ""
    options.add_argument("--headless")
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


@pytest.fixture
def browse():
    """Opens a page in Chromium, or with BROWSER_UNDER_TEST=firefox in that.

    Afterwards it checks that the console is clean, and in Chromium that nothing else was fetched.
    """
    is_firefox, opened, errors = os.environ.get("BROWSER_UNDER_TEST") == "firefox", [], []
    with start_firefox() if is_firefox else start_chromium() as browser:
        if is_firefox:
            browser.script.add_javascript_error_handler(lambda entry: errors.append(entry.text))

        def open_page(name, ending="", width=1280, height=900):
            if is_firefox:
                viewport = {"width": width, "height": height}
                browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=viewport)
            else:
                screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
                browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
            opened.append(Path(name).resolve().as_uri())
            browser.get("about:blank")
            browser.get(opened[-1] + ending)
            return browser

        yield open_page
        assert (errors if is_firefox else browser.get_log("browser")) == []
        if not is_firefox:
            events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
            urls = [e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"]
            assert [url for url in urls if not url.startswith("data:")] == opened
