"""Both kinds of page, in headless Chromium."""

import json
import os
import re
import shutil
from pathlib import Path

import duckdb
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

MARKUP = "</script><img src=x onerror=alert(1)>"
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1240,1000"""


@pytest.fixture
def browse():
    """Opens a page; afterwards, checks that the console is clean and that nothing else was fetched."""
    options, opened = webdriver.ChromeOptions(), []
    options.binary_location = shutil.which("chromium") or ""
    for flag in FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:

        def open_page(name):
            opened.append(Path(name).resolve().as_uri())
            browser.get(opened[-1])
            return browser

        yield open_page
        assert browser.get_log("browser") == []
        events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
        urls = [e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"]
        assert [url for url in urls if not url.startswith("data:")] == opened


def find(page, selector):
    return page.find_elements(By.CSS_SELECTOR, selector)


def text(page, selector):
    return find(page, selector)[0].text


def test_the_slider_shows_what_the_engine_did(shell, browse):
    board = "--preset stocked --size 6 --ticks 40 --seed 3"
    shell(f"cellsweep report {board} --out page.html")
    *trace, row = map(json.loads, shell(f"cellsweep run {board} --trace --tables ticks --json").splitlines())
    page = browse("page.html")
    assert text(page, "#score") == f"{row['total_score']:,}"
    assert len(find(page, "#qualities tr")) == 7

    for keys, tick in [(Keys.END, 40), (Keys.HOME + Keys.RIGHT * 17, 17)]:
        find(page, "#slider")[0].send_keys(keys)
        expected = row["tick_rows"][tick - 1]
        assert text(page, "#tick") == f"Tick {tick}"
        assert find(page, "#swaps")[0].get_attribute("d").count("M") == expected["swaps"]
        for state, column in [("reacted", "reactions"), ("glows", "glowing_cells"), ("strained", "strained_cells")]:
            assert len(find(page, f"#board .{state}")) == expected[column]
        assert find(page, ".now")[-1].text == f"{expected['total_score']:,}"

    [state] = [line["cells"] for line in trace if line["event"] == "state" and line["tick"] == 17]
    ActionChains(page).move_to_element(find(page, "#board .cell")[5]).perform()
    slots = re.findall(r"(\w+) \w+ (\d+) of 100", text(page, "#cell-slots"))
    assert {resource: int(stock) for resource, stock in slots} == state["cell-005"]

    find(page, "#step")[0].click()
    assert text(page, "#tick") == "Tick 18"
    find(page, "#play")[0].click()
    WebDriverWait(page, 30).until(lambda _: int(text(page, "#tick").split()[1]) > 19)


def test_names_stay_text_and_the_keyboard_reaches_them(shell, browse):
    level = Path("data/scenarios/rivals.json").read_text()
    Path("<b>.json").write_text(level.replace("east", MARKUP).replace("Salt", "<i>&amp;"))
    shell("cellsweep report '<b>.json' --out one.html")
    shell("cellsweep run '<b>.json' --out out; cellsweep report out --out all.html")
    page = browse("one.html")
    find(page, "#slider")[0].send_keys(Keys.TAB)
    ActionChains(page).send_keys(Keys.RIGHT, Keys.RIGHT).perform()
    assert text(page, "#cell-name") == f"{MARKUP} at (2, 0)"
    assert "<i>&amp;" in text(page, "#cell-slots")
    assert MARKUP in text(page, "#explanation")
    assert text(page, "h1").startswith("<b>.json")
    assert find(page, "img, b, i") == []
    page = browse("all.html")
    assert text(page, "#gallery h3").startswith("<b>.json")
    assert find(page, "img, b, i") == []


def test_a_sweeps_page_agrees_with_its_tables_in_light_and_dark(shell, browse):
    shell("cellsweep sweep data/plan.toml --size 5 --out out; cellsweep report out --out page.html")
    page, runs = browse("page.html"), "FROM 'out/runs/*.parquet'"
    flags = ["true", "has_swaps", "has_reactions", "not_collapsed", "broad", "low_strain"]
    counts = ", ".join(f"count(*) FILTER ({' AND '.join(flags[: at + 1])})" for at in range(6))
    assert [tuple(int(td.text) for td in find(page, "#funnel td:nth-child(3)"))] == duckdb.sql(
        f"SELECT {counts} {runs}"
    ).fetchall()
    shares = duckdb.sql(
        f"SELECT 100 * avg(stable::INT) {runs} GROUP BY start_stock, max_swap ORDER BY start_stock, max_swap"
    )
    assert [td.text for td in find(page, ".heat td[title]")] == [f"{share:.1f}%" for (share,) in shares.fetchall()]
    assert [len(find(page, charts)) for charts in (".estimates", "#components figure", "#qualities figure")] == [
        4,
        13,
        7,
    ]

    best = json.loads(shell(text(page, "#gallery .command") + " --json"))
    assert [(best["total_score"],)] == duckdb.sql(f"SELECT max(total_score) {runs} WHERE stable").fetchall()
    assert text(page, "#gallery strong") == f"Score {best['total_score']:,}"

    for scheme, is_light in [("light", True), ("dark", False)]:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        reds = [find(page, "body")[0].value_of_css_property(name) for name in ("background-color", "color")]
        assert [int(re.findall(r"\d+", colour)[0]) > 127 for colour in reds] == [is_light, not is_light]


@pytest.mark.parametrize("formula", ["stable", "strained_cells/cells < 0.7", "strain_penalty/cells:min"])
def test_a_sweeps_page_shows_what_effects_prints(shell, browse, formula):
    shell(f"cellsweep sweep data/plan.toml --size 5 --out out; cellsweep report out --of '{formula}' --out page.html")
    page = browse("page.html")
    printed = [line.split() for line in shell(f"cellsweep effects out --of '{formula}'").splitlines()]
    for summary in find(page, ".estimates summary")[::2]:
        summary.click()
    shown = [row.text.split() for row in find(page, "#certainty p:not(.note), #best tr, #variance tr, .estimates tr")]
    shown = [words for words in shown if words]
    assert len(shown) == 1 + 6 + 4 + 2 * 4 and all(words in printed for words in shown)
