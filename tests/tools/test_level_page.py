"""The page of one level, in a headless browser."""

import json
import re
import shutil
from pathlib import Path

import pytest
from page_commands import check_commands
from reading import can_be_seen, find, focused, json_lines, number, on_screen, press, tap, text, texts, too_wide
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

START, SOLUTION = "data/levels/myco-30.json", "data/levels/myco-30-solution.json"


def write_level(name, rows, win_duration=3):
    """Each word of a row is a cell's id, product and need; `*` and an id is a white myco, and `.` is empty."""
    cells = []
    for y, row in enumerate(rows):
        for x, word in enumerate(row.split()):
            if word[0] == "*":
                cells.append({"id": word[1:], "kind": "WhiteMyco", "x": x, "y": y})
            elif word != ".":
                slots = [{"resource": word[1], "role": "SourceOutput"}, {"resource": word[2], "role": "Need"}]
                sources = [{"resource": word[1], "quantityPerTick": 2}]
                cells.append({"id": word[0], "x": x, "y": y, "slots": slots, "sources": sources})
    grid = {"width": len(rows[0].split()), "height": len(rows)}
    win = {"requiredCells": [cell["id"] for cell in cells], "durationTicks": win_duration}
    Path(name).write_text(json.dumps({"resources": list("ABCD"), "grid": grid, "cells": cells, "win": win}))


def meant(page):
    return sorted(cell.get_attribute("aria-label") for cell in find(page, "#board .meant"))


def places(page):
    script = """return [...document.querySelectorAll("#board .cell")]
        .map((cell) => [cell.getAttribute("aria-label").split(" at ")[0], cell.getAttribute("transform")])"""
    return dict(page.execute_script(script))


def click(page, words):
    next(mention for mention in find(page, ".mention") if mention.text.startswith(words)).click()


def play(shell, level, moves):
    """Makes the moves that a page lists, and gives the row of the level in play."""
    level = json.loads(Path(level).read_text())
    for move in moves:
        name, *places = re.fullmatch(r"(.*) from \((\d+), (\d+)\) to \((\d+), (\d+)\)", move).groups()
        old_x, old_y, x, y = map(int, places)
        [cell] = [cell for cell in level["cells"] if (cell["id"], cell["x"], cell["y"]) == (name, old_x, old_y)]
        assert all((other["x"], other["y"]) != (x, y) for other in level["cells"])
        cell.update(x=x, y=y)
    Path("played.json").write_text(json.dumps(level))
    return json.loads(shell(f"cellsweep run played.json --moves {len(moves)} --tables ticks --json"))


@pytest.mark.parametrize("width", [390, 1280])
def test_a_win_comes_first_and_is_marked(shell, browse, width):
    shell(f"cellsweep report {SOLUTION} --ticks 40 --out page.html")
    [row] = json_lines(shell(f"cellsweep run {SOLUTION} --ticks 40 --json"))
    page, won = browse("page.html", width=width), row["won_tick"]
    assert not row["stable"] and "stable" not in text(page, "main")
    assert (text(page, "h1 .pass"), text(page, "#why h2")) == (f"✓ won in tick {won}", "Why it is won")
    assert text(page, "#answer") == f"This level is won in tick {won}, and its circuit is still alive in tick 40."
    assert text(page, "#tick") == f"Tick {won}" and number(text(page, "#best-flow")) == row["best_flow"]

    slider, mark = find(page, "#slider")[0].rect, find(page, "#mark")[0]
    assert mark.rect["x"] == pytest.approx(slider["x"] + slider["width"] * won / 40, abs=8)
    marks = [mark.get_attribute("transform") for mark in find(page, ".series .tick-mark")]
    assert marks == [f"translate({300 * won / 40:.2f})"] * 6
    find(page, "#step")[0].click()
    mark.click()
    assert text(page, "#tick") == f"Tick {won}" and find(page, "#solution") == []
    assert too_wide(page) == [] and check_commands(page) == 1


def test_why_it_is_not_won_comes_first_and_shows_what_it_means(shell, browse):
    write_level("level.json", ["aAB bBA . cCD dDC", ". . . . .", "eAB fCD . *m *n", ". . . . .", "gBA . . hAB *o"])
    shell("cellsweep report level.json --ticks 60 --out page.html")
    [row] = json_lines(shell("cellsweep run level.json --ticks 60 --explain --json"))
    page = browse("page.html")
    assert (text(page, "h1 .fail"), text(page, "#why h2")) == ("✗ not won", "Why it is not won")
    assert texts(page, "#why li") == row["explanation"][0]["lines"] and find(page, "#mark") == []
    assert "not won as it stands: 5 of 11 required cells are without a neighbour to swap with." in text(page, "#answer")

    click(page, "Touching no useful neighbour")
    assert meant(page) == ["e at (0, 2)", "f at (1, 2)", "g at (0, 4)", "m at (3, 2)", "n at (4, 2)"]
    click(page, '["c", "d"] at (3, 0)')
    assert (meant(page), text(page, "#tick")) == (["c at (3, 0)", "d at (4, 0)"], "Tick 60")
    click(page, "Dark at the end")
    assert len(meant(page)) == len(find(page, "#board .cell:not(.glows)")) >= 3
    click(page, '"g" at (0, 4)')
    assert meant(page) == [text(page, "#cell-name")] == ["g at (0, 4)"]
    assert texts(page, "#columns text") == texts(page, "#rows text") == list("01234")
    find(page, "#clear")[0].click()
    assert meant(page) == []


def test_a_circuit_that_dies_too_soon_has_its_last_tick_marked(shell, browse):
    flags = f"{SOLUTION} --win-duration 400 --ticks 300"
    shell(f"cellsweep report {flags} --out page.html")
    [row] = json_lines(shell(f"cellsweep run {flags} --tables ticks --json"))
    lives = re.finditer("1+", "".join(str(int(tick["alive"])) for tick in row["tick_rows"]))
    longest = max(lives, key=lambda life: len(life[0]))
    page = browse("page.html")
    assert text(page, "#mark") == f"nearest a win in tick {longest.end()}"
    assert f"its circuit lives for {len(longest[0])} ticks in a row, and a win takes 400." in text(page, "#answer")
    assert "no layout can win, as a win takes 400 living ticks" in text(page, "#solution")
    assert check_commands(page) == 1


def test_the_solution_beside_a_level_is_shown_move_by_move(shell, browse):
    shell(f"cellsweep report {START} --out page.html")
    page = browse("page.html")
    moves = texts(page, "#moves li")
    assert f"myco-30-solution.json, which lies beside it, takes {len(moves)} moves" in text(page, "#solution")
    assert f"then won in tick {play(shell, START, moves)['won_tick']}." in text(page, "#solution")

    assert f"It can be won in {len(moves)} moves." in text(page, "#answer")

    at_the_start = places(page)
    find(page, "#moves a")[4].click()
    find(page, "#next-move")[0].click()
    assert (text(page, "#selection"), text(page, "#moves-made")) == (f"6. {moves[5]}", f"6 of {len(moves)}")
    name, old_x, old_y, x, y = re.split(r" from \(|\) to \(|, ", moves[5][:-1])
    ends = [f"{10 * int(column) + 5} {10 * int(row) + 5}" for column, row in ((old_x, old_y), (x, y))]
    assert find(page, "#arrow")[0].get_attribute("d") == "M{}L{}".format(*ends)
    halfway = places(page)
    assert len(halfway.items() - at_the_start.items()) == 6

    # Nothing undoes the moves without a word.
    for selector in (f"#board [aria-label='{name} at ({x}, {y})']", "#step", "#back", "#clear"):
        tap(page, find(page, selector)[0])
        assert places(page) == halfway and text(page, "#cell-name") == f"{name} at ({x}, {y})"
    click(page, "Dark at the end")
    assert places(page) == at_the_start and text(page, "#selection").startswith("Back at the start. ")
    page.back()
    WebDriverWait(page, 5).until(lambda _: places(page) == halfway)
    find(page, "#undo-moves")[0].click()
    assert places(page) == at_the_start and find(page, "#arrow")[0].get_attribute("d") == ""
    assert check_commands(page) == 2


@pytest.mark.parametrize("width", [390, 1280])
def test_the_keyboard_alone_walks_both_ways_and_to_the_won_board_which_plays(shell, browse, width):
    shell(f"cellsweep report {START} --out page.html")
    page = browse("page.html", width=width, height=844)
    moves, layouts = texts(page, "#moves li"), [places(page)]
    row = play(shell, START, moves)
    for words in ("How to win it", "Walk through the moves"):
        press(page, Keys.TAB)
        assert focused(page).text == words and can_be_seen(page, focused(page))
        press(page, Keys.ENTER)

    for made in range(1, len(moves)):
        assert (focused(page).text, text(page, "#moves-made")) == ("Next move", f"{made} of {len(moves)}")
        assert can_be_seen(page, focused(page)) and can_be_seen(page, find(page, "#viewport")[0])
        layouts.append(places(page))
        press(page, Keys.ENTER)
    cells = json.loads(Path(SOLUTION).read_text())["cells"]
    assert places(page) == {cell["id"]: f"translate({10 * cell['x']} {10 * cell['y']})" for cell in cells}

    won = row["won_tick"]
    WebDriverWait(page, 30).until(lambda _: (text(page, "#tick"), text(page, "#play")) == (f"Tick {won}", "Play"))
    assert text(page, "#won-mark") == f"won in tick {won}" and page.current_url.endswith(f"#won-{won}")
    tick = row["tick_rows"][won - 1]
    assert len(find(page, "#board .glows")) == tick["glowing_cells"] == 30
    assert find(page, "#swaps")[0].get_attribute("d").count("M") == tick["swaps"] > 0
    press(page, Keys.ENTER)
    assert (focused(page).text, text(page, "#tick")) == ("Next move", f"Tick {won}")

    ActionChains(page).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
    for layout in [*layouts[::-1], layouts[0]]:
        press(page, Keys.SPACE)
        assert focused(page).text == "Previous" and places(page) == layout


def test_play_makes_the_rest_of_the_moves_and_goes_on(shell, browse):
    shell(f"cellsweep report {START} --ticks 30 --out page.html")
    page = browse("page.html", "#move-20")
    find(page, "#speed")[0].send_keys("30")
    find(page, "#play")[0].click()
    WebDriverWait(page, 30).until(lambda _: page.current_url.endswith("#won-30"))
    assert text(page, "#moves-made") == "29 of 29" and len(find(page, "#board .glows")) == 30


def test_on_a_phone_no_button_moves_during_the_walk(shell, browse):
    shell(f"cellsweep report {START} --out page.html")
    page = browse("page.html", width=390, height=844)
    buttons = find(page, ".controls button")
    before = [on_screen(page, button) for button in buttons]
    for name in ["next-move"] * 12 + ["clear", "previous-move"] + ["next-move"] * 18 + ["undo-moves"]:
        find(page, f"#{name}")[0].click()
        assert [on_screen(page, button) for button in buttons] == before


def test_the_list_of_moves_is_one_stop_for_tab(shell, browse):
    shell(f"cellsweep report {START} --out page.html")
    page = browse("page.html")
    press(page, Keys.TAB, Keys.ENTER, Keys.TAB, Keys.TAB, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    assert text(page, "#moves-made") == "3 of 29"
    press(page, Keys.TAB)
    assert focused(page).text == "The level as it is won"


@pytest.mark.parametrize(
    ("beside", "remark"),
    [
        (None, "The best solution of a short search"),
        ("data/levels/plain-20.json", "once a player has laid it out, it is not won within 500 ticks"),
        (SOLUTION, "is of another level: it lacks"),
        ("data/plan.toml", "is no valid scenario"),
    ],
)
def test_without_a_solution_that_works_one_is_searched_for(shell, browse, beside, remark):
    shutil.copy("data/levels/plain-20.json", "level.json")
    if beside:
        shutil.copy(beside, "level-solution.json")
    shell("cellsweep report level.json --out page.html")
    page = browse("page.html")
    assert remark in text(page, "#solution p")
    won_tick = play(shell, "level.json", texts(page, "#moves li"))["won_tick"]
    assert f"then won in tick {won_tick}." in text(page, "#solution") and check_commands(page) == 2


def test_a_drawn_layout_is_solved_under_the_settings_of_its_run(shell, browse):
    flags = "--layout nudged --seed 3 --source-rate 16 --moves 2 --ticks 90"
    shell(f"cellsweep report {SOLUTION} {flags} --out page.html")
    page = browse("page.html")
    assert len(find(page, "#moves li")) == 1 and check_commands(page) == 2


def test_where_a_short_search_fails_the_page_gives_the_solve_command(shell, browse):
    # The two pairs never trade with each other, but no quick proof shows that.
    write_level("level.json", ["aAB bBA . cCD dDC", ". . . . ."])
    shell("cellsweep report level.json --ticks 40 --max-swap 3 --out page.html")
    page = browse("page.html")
    assert "has found no solution" in text(page, "#solution") and find(page, "#moves") == []
    command = text(page, "#solution .command")
    assert command == f"cellsweep solve {Path.cwd()}/level.json --max-swap 3 --ticks 40 --fewest-moves"
    printed = shell(f"cd / && {command} --evaluations 50 --json || test $? = 3")
    assert json.loads(printed)["solved"] is False and number(text(page, "#tick")) == 1


def test_a_start_that_wins_untouched_is_pointed_out_with_its_settings(shell, browse):
    shutil.copy(SOLUTION, START)
    shell(f"cellsweep report {START} --source-rate 16 --out page.html")
    page = browse("page.html")
    assert "is won untouched" in text(page, "#solution p") and "--source-rate 16" in text(page, "header code")


def test_what_is_said_of_a_tick_beyond_the_replay_is_marked_as_such(shell, browse):
    write_level("level.json", ["aAB . bBA"])
    shell("cellsweep report level.json --ticks 30000 --out page.html")
    page = browse("page.html", "#25000")
    assert page.current_url.endswith("#20000") and "the first 20,000 of 30,000 ticks" in text(page, "#player .notice")
    click(page, "Dark at the end")
    assert text(page, "#selection").startswith("In tick 30000, after the replay ends: 2 cells")
