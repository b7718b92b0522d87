"""The player on the page of one run, in headless Chromium."""

import html
import json
import re
from pathlib import Path

import pytest
from page_commands import check_commands
from reading import find, json_lines, text, texts, too_wide
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

MARKUP = "</script><img src=x onerror=alert(1)>"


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
    assert check_commands(page) == 1


@pytest.mark.parametrize("board", ["data/levels/myco-30-solution.json", "huge.json --max-swap 2e9"])
def test_every_stock_and_swap_is_unpacked_as_it_was_traced(shell, browse, board):
    """Mycos change their slots, and large numbers are packed in another way."""
    huge = json.loads(shell("cellsweep export data/scenarios/market.json"))
    for cell in huge["cells"]:
        for slot in cell["slots"]:
            slot["capacity"] = 2**31 - 1
        for source in cell.get("sources", []):
            source["quantityPerTick"] = 2**30 + 77
    Path("huge.json").write_text(json.dumps(huge | {"engine": {"needDesiredQuantity": 2**31 - 1}}))
    shell(f"cellsweep report {board} --ticks 60 --out page.html")
    trace = json_lines(shell(f"cellsweep run {board} --ticks 60 --trace --json"))[:-1]
    script = """const id = (cell) => names.cells[cell].split(" at ")[0];
        return replay.frames.map((_, tick) => frameAt(tick)).map(({ slots, stock, swaps }) => [
            Object.fromEntries(slots.map((own, cell) => [id(cell), Object.fromEntries(
                own.map(([resource], slot) => [names.resources[resource], stock[SLOTS * cell + slot]]))])),
            swaps.map((s) => [id(s.asker), id(s.giver), names.resources[s.pays], names.resources[s.gets], s.amount]),
        ])"""
    frames = browse("page.html").execute_script(script)
    assert len(frames) == 61 and any(swaps for _, swaps in frames)
    for tick, (stocks, swaps) in enumerate(frames[1:], 1):
        lines = [line for line in trace if line["tick"] == tick]
        assert [stocks] == [line["cells"] for line in lines if line["event"] == "state"]
        keys = ("asker", "giver", "pays", "gets", "amount")
        assert sorted(swaps) == sorted([line[key] for key in keys] for line in lines if line["event"] == "swap")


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


def test_the_address_and_the_tick_follow_each_other(shell, browse):
    shell("cellsweep report --preset stocked --size 5 --ticks 400 --out page.html")
    page = browse("page.html", "#7")
    assert text(page, "#tick") == "Tick 7"
    for ending, tick in [("120", 120), ("0", 0), ("9999", 400), ("elsewhere", 400)]:
        page.execute_script("location.hash = arguments[0]", ending)
        WebDriverWait(page, 5).until(lambda _: page.current_url.endswith(f"#{tick}"))  # noqa: B023
        assert text(page, "#tick") == f"Tick {tick}"

    entries = page.execute_script("return history.length")
    find(page, "#back")[0].click()
    assert page.current_url.endswith("#399")
    # Chromium ignores, and warns of, more than 200 changes of the address in ten seconds.
    find(page, "#slider")[0].send_keys(Keys.LEFT * 300)
    WebDriverWait(page, 5).until(lambda _: page.current_url.endswith("#99"))
    assert page.execute_script("return history.length") == entries


def test_a_click_keeps_a_cell_selected(shell, browse):
    shell("cellsweep report --preset stocked --size 5 --ticks 9 --out page.html")
    page = browse("page.html")
    cells = find(page, "#board .cell")
    names = [cell.get_attribute("aria-label") for cell in cells]
    for let_go in [find(page, "#clear")[0].click, lambda: ActionChains(page).send_keys(Keys.ESCAPE).perform()]:
        ActionChains(page).click(cells[3]).move_to_element(cells[8]).move_to_element(cells[9]).perform()
        find(page, "#step")[0].click()
        assert text(page, "#cell-name") == text(page, "#selection") == names[3]
        let_go()
        ActionChains(page).move_to_element(cells[8]).perform()
        assert (text(page, "#cell-name"), text(page, "#selection")) == (names[8], "")
    assert text(page, "#cell-state").startswith("After tick 3")


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("grid", ["--size 40", "--width 100 --height 3"])
def test_a_large_board_is_readable_and_zooms_and_pans(shell, browse, grid, width):
    shell(f"cellsweep report --preset dense {grid} --ticks 3 --out page.html")
    page = browse("page.html", width=width)
    [box] = find(page, "#viewport")

    def tile():
        return find(page, "#floor")[0].rect["width"] / (40 if "40" in grid else 100)

    def scrolled():
        return box.get_property("scrollLeft")

    assert tile() >= 14 and too_wide(page) == []
    before = tile()
    find(page, "#zoom-in")[0].click()
    assert tile() == pytest.approx(1.5 * before, rel=0.02) and scrolled() > 0

    before = scrolled()
    ActionChains(page).click_and_hold(box).move_by_offset(-30, 0).move_by_offset(-30, 0).release().perform()
    assert scrolled() == pytest.approx(before + 60, abs=2) and text(page, "#selection") == ""
    WebDriverWait(page, 5).until(lambda _: abs(find(page, "#rows text")[0].rect["x"] - box.rect["x"]) < tile())

    before = tile()
    middle = page.execute_script("const b = arguments[0].getBoundingClientRect(); return b.y + b.height / 2", box)
    for kind, apart in [("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)]:
        fingers = [{"x": 200 + side * apart, "y": middle, "id": side + 1} for side in (-1, 1) if apart]
        page.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    WebDriverWait(page, 5).until(lambda _: tile() == pytest.approx(2 * before, rel=0.03))

    find(page, "#fit")[0].click()
    assert [box.get_property(f"scroll{side}") for side in ("Width", "Height")] == [
        box.get_property(f"client{side}") for side in ("Width", "Height")
    ]

    # A name in the text brings its cell into view.
    for _ in range(4):
        find(page, "#zoom-in")[0].click()
    mention = find(page, "#explanation li:last-child .mention")[-1]
    mention.click()
    at_the_cell = """const { x, y, width, height } = document.querySelector(".meant").getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).closest(".cell").ariaLabel"""
    assert page.execute_script(at_the_cell) == mention.text.replace('"', "")


@pytest.mark.parametrize("preset", ["dense", "puzzle", "stocked"])
def test_the_page_of_1600_cells_for_200_ticks_is_small_and_whole(shell, browse, preset):
    board = f"--preset {preset} --size 40 --ticks 200"
    shell(f"cellsweep report {board} --out page.html")
    assert Path("page.html").stat().st_size < 4_850_000
    page = browse("page.html", "#200")
    [row] = json_lines(shell(f"cellsweep run {board} --json"))
    assert (text(page, "#tick"), len(find(page, "#board .glows"))) == ("Tick 200", row["glowing_cells"])


def test_the_key_has_rocks_only_where_the_board_has(shell, browse):
    for rocks in (0, 3):
        shell(f"cellsweep report --size 5 --cells 9 --rocks {rocks} --ticks 0 --out page.html")
        page = browse("page.html")
        assert ("rock" in texts(page, ".keys li")) == (rocks > 0) and find(page, ".series") == []


def test_a_page_that_is_embedded_in_another_plays_to_its_end(shell, browse):
    shell("cellsweep report --preset stocked --size 3 --ticks 3 --out page.html")
    embedded = html.escape(Path("page.html").read_text())
    Path("outer.html").write_text(f'<link rel="icon" href="data:,"><iframe width="900" srcdoc="{embedded}"></iframe>')
    page = browse("outer.html")
    page.switch_to.frame(0)
    find(page, "#play")[0].click()
    WebDriverWait(page, 10).until(lambda _: (text(page, "#tick"), text(page, "#play")) == ("Tick 3", "Play"))
