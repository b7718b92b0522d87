"""The player on the page of one run, in a headless browser."""

import html
import json
import re
from pathlib import Path

import pytest
from page_commands import check_commands
from reading import (
    can_be_seen,
    devtools,
    find,
    focused,
    json_lines,
    number,
    on_screen,
    press,
    set_scheme,
    tap,
    text,
    texts,
    too_wide,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

MARKUP = "</script><img src=x onerror=alert(1)>"


def in_the_page(page, body):
    """Runs a function's body among the page's own names, which Firefox hides from a driver's scripts."""
    script = """const script = document.createElement("script");
        script.text = `document.body.dataset.result = JSON.stringify((() => { ${arguments[0]} })() ?? null)`;
        document.body.append(script);
        return document.body.dataset.result"""
    return json.loads(page.execute_script(script, body))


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
    script = """const id = (cell) => layout.names[cell].split(" at ")[0];
        return replay.frames.map((_, tick) => frameAt(tick)).map(({ slots, stock, swaps }) => [
            Object.fromEntries(slots.map((own, cell) => [id(cell), Object.fromEntries(
                own.map(([resource], slot) => [replay.resources[resource], stock[SLOTS * cell + slot]]))])),
            swaps.map((s) => [id(s.asker), id(s.giver), replay.resources[s.pays], replay.resources[s.gets], s.amount]),
        ])"""
    frames = in_the_page(browse("page.html"), script)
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


def test_two_fingers_zoom(shell, browse):
    shell("cellsweep report --preset dense --size 40 --ticks 3 --out page.html")
    page = browse("page.html", width=390)
    [floor], box = find(page, "#floor"), on_screen(page, find(page, "#viewport")[0])
    before, middle = floor.rect["width"], box["y"] + box["height"] / 2
    for kind, apart in [("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)]:
        fingers = [{"x": 200 + side * apart, "y": middle, "id": side + 1} for side in (-1, 1) if apart]
        devtools(page, "Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    WebDriverWait(page, 5).until(lambda _: floor.rect["width"] == pytest.approx(2 * before, rel=0.03))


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


def test_back_returns_to_the_earlier_tick(shell, browse):
    shell("cellsweep report --preset stocked --start-stock 5 --size 5 --ticks 400 --out page.html")
    page = browse("page.html")

    def comes_to(tick):
        WebDriverWait(page, 5).until(lambda _: text(page, "#tick") == f"Tick {tick}")

    page.execute_script("location.hash = 120")
    comes_to(120)
    find(page, "#step")[0].click()
    mention = find(page, "#explanation .mention[data-tick]")[0]
    mention.click()
    comes_to(number(mention.text))
    for tick in (121, 1):
        page.back()
        comes_to(tick)
    page.forward()
    comes_to(121)


@pytest.mark.parametrize(("width", "height"), [(390, 844), (360, 640), (1280, 600)])
def test_the_picked_cell_and_the_inspector_stay_in_view(shell, browse, width, height):
    shell("cellsweep report --preset dense --size 40 --ticks 3 --out page.html")
    page = browse("page.html", width=width, height=height)
    find(page, "#zoom-in")[0].click()
    find(page, "#slider")[0].send_keys(Keys.TAB)
    [name], [slots] = find(page, "#cell-name"), find(page, "#cell-slots")
    for key in (Keys.LEFT, Keys.UP, Keys.RIGHT, Keys.DOWN, Keys.LEFT, Keys.UP):
        for _ in range(3):
            press(page, key * 13)
            assert focused(page).get_attribute("aria-label") == name.text
            assert all(can_be_seen(page, element) for element in (focused(page), name, slots))
    assert name.text.endswith("(0, 0)")

    find(page, "#explanation li:last-child .mention")[0].click()
    assert all(can_be_seen(page, element) for element in (find(page, ".meant")[0], name, slots))
    page.execute_script("scrollTo(0, 0)")
    tap(page, next(cell for cell in find(page, "#board .cell") if can_be_seen(page, cell)))
    assert can_be_seen(page, name) and can_be_seen(page, slots)


def test_on_a_phone_no_button_moves_as_it_is_used(shell, browse):
    shell("cellsweep report --preset stocked --width 8 --height 3 --ticks 1200 --out page.html")
    page = browse("page.html", "#999", width=390)
    buttons = find(page, ".controls button")
    places = [on_screen(page, button) for button in buttons]
    tap(page, find(page, "#board .cell")[0])
    page.execute_script("scrollTo(0, 0)")
    for name in ("zoom-in", "zoom-in", "step", "clear", "zoom-out", "fit", "play", "play"):
        find(page, f"#{name}")[0].click()
        assert [on_screen(page, button) for button in buttons] == places and focused(page).get_attribute("id") == name


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_selection_stands_out_from_the_floor(shell, browse, scheme):
    shell("cellsweep report --preset stocked --size 5 --ticks 9 --out page.html")
    page = browse("page.html")
    cell, [frame] = find(page, "#board .cell")[7], find(page, "#frame.frame")
    tap(page, cell)
    assert frame.get_attribute("transform") == cell.get_attribute("transform") and find(page, "#frame.selected")
    set_scheme(page, scheme)

    def luminance(element, name):
        channels = map(int, re.findall(r"\d+", element.value_of_css_property(name)))
        return sum(weight * (part / 255) ** 2.2 for weight, part in zip((0.21, 0.72, 0.07), channels, strict=True))

    darker, lighter = sorted([luminance(frame, "stroke"), luminance(find(page, "#floor")[0], "fill")])
    assert (lighter + 0.05) / (darker + 0.05) > 7


@pytest.mark.parametrize(
    ("board", "answer", "reasons"),
    [
        ("--preset stocked --seed 2", "stable: it still swaps and reacts at the end, and {0} of 100 cells are", 5),
        ("--preset stocked --max-swap 1", "not stable: {0} of 100 cells are strained, which is more than half.", 1),
        ("--preset dense --source-interval 999", "not stable: nothing is swapped at the end, nothing reacts at", 4),
    ],
)
def test_the_verdict_comes_first_and_explains_its_limits(shell, browse, board, answer, reasons):
    shell(f"cellsweep report {board} --out page.html")
    [row] = json_lines(shell(f"cellsweep run {board} --json"))
    page = browse("page.html")
    assert text(page, "#answer").startswith("This board is " + answer.format(row["strained_cells"]))
    lines = find(page, "#why li")
    assert len(lines) == reasons and all(can_be_seen(page, line) for line in lines)
    assert f"{row['strained_cells']} of 100 cells lacked a need or overflowed in some tick. Up to 50" in lines[-1].text
    if row["stable"]:
        first = row["first_window_reactions"]
        assert f"It takes {first // 4:,}, a quarter of the {first:,} in the first 100 ticks" in lines[2].text


def test_the_score_shows_its_weights_and_adds_up(shell, browse):
    shell("cellsweep report --preset dense --out page.html")
    [row] = json_lines(shell("cellsweep run --preset dense --json"))
    *parts, total = [(text(line, "th"), number(text(line, "td"))) for line in find(browse("page.html"), "#points tr")]
    for words, points in parts:
        products = [int(weight) * number(count) for weight, count in re.findall(r"(\d+) × ([\d,]+)", words)]
        assert sum(products) == abs(points) > 0
    assert f"2 × {row['overflow_events']:,} overflows, as each counts twice" in parts[3][0]
    assert sum(points for _, points in parts) == total[1] == row["total_score"]


def test_the_inspector_shows_a_red_mycos_fee(shell, browse):
    level = "data/levels/myco-30-solution.json --ticks 30"
    shell(f"cellsweep report {level} --out page.html")
    trace = json_lines(shell(f"cellsweep run {level} --trace --json"))[:-1]
    swaps = [line for line in trace if line["event"] == "swap" and "myco" not in line["asker"]]
    swap = next(swap for swap in swaps if swap["giver"].startswith("red"))
    amount, pays, gets = swap["amount"], swap["pays"], swap["gets"]
    page = browse("page.html", f"#{swap['tick']}")
    tap(page, find(page, f"#board [aria-label^='{swap['giver']} ']")[0])
    assert "Its fee takes 1 from all that it sends" in text(page, "#cell-state")
    assert f"Swapped {amount} {gets} ({amount - 1} after its fee) for {amount} {pays}" in text(page, "#cell-swaps")
    tap(page, find(page, f"#board [aria-label^='{swap['asker']} ']")[0])
    paid = rf"Swapped {amount} {pays} for {amount - 1} {gets} with {swap['giver']} at .*, whose fee took 1"
    assert re.search(paid, text(page, "#cell-swaps")) and "fee" not in text(page, "#cell-state")


def test_playing_goes_by_the_clock_and_not_by_the_frames_drawn(shell, browse):
    shell("cellsweep report --preset stocked --size 3 --ticks 200 --out page.html")
    page = browse("page.html")
    in_the_page(page, "window.clock = 0; performance.now = () => clock")
    find(page, "#speed")[0].send_keys("30")
    find(page, "#play")[0].click()
    in_the_page(page, "clock = 5000")
    WebDriverWait(page, 5).until(lambda _: text(page, "#tick") == "Tick 151")
