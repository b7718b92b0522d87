"""The pages of runs of levels, of a sweep over levels, and of a folder of levels, in headless Chromium."""

import json
import shutil
from pathlib import Path

import duckdb
from page_commands import check_commands
from reading import can_be_seen, find, focused, json_lines, number, press, table, text, texts, too_wide
from selenium.webdriver import Keys


def sort_by(page, heading):
    next(button for button in find(page, ".sortable button") if button.text.startswith(heading)).click()


def write_level_that_only_wins_as_loaded(shell, name):
    """It lives on the stock that a move takes away."""
    level = json.loads(shell("cellsweep export data/scenarios/market.json"))
    for cell in level["cells"]:
        cell["sources"] = []
        for slot in cell["slots"]:
            slot["quantity"] = 100 if slot["role"] == "SourceOutput" else 0
    Path(name).write_text(json.dumps(level | {"win": level["win"] | {"durationTicks": 2}}))


def test_runs_of_levels_lead_with_a_sortable_list_of_wins(shell, browse):
    write_level_that_only_wins_as_loaded(shell, "stocked.json")
    shell("cellsweep export --size 3 --cells 4 --rocks 0 --out plain.json")
    rows = json_lines(
        shell("cellsweep run data/levels stocked.json plain.json --as-loaded --ticks 100 --json --out out")
    )
    rows = [row for row in rows if row["name"] != "plain.json"]
    shell("cellsweep report out --out page.html")
    page = browse("page.html")
    assert text(page, "#summary") == "4 of 7 runs are won (57.1%)."
    assert text(page, "#never-won") == "Not won: myco-30.json, myco-50.json, plain-20.json."
    assert text(page, "h2") == "Winning ticks, living ticks and Flow"
    listed = table(page, "files")
    expected = [(row["name"], row["won_tick"], row["alive_ticks"], row["best_flow"]) for row in rows]
    assert [(name, *map(number, figures)) for name, _, *figures, _ in listed] == expected
    assert [row[1] for row in listed] == ["✓ won", "✗ not won"] * 3 + ["! won, but not in play"]
    assert "In play, 1 listed run would go the other way" in text(page, "header #in-play")
    assert ["won in tick" in verdict for verdict in texts(page, "#gallery .verdict")] == [True] * 4 + [False] * 3

    ticks = sorted(row["won_tick"] for row in rows if row["won_tick"])
    for expected in (ticks, ticks[::-1]):
        sort_by(page, "Winning tick")
        assert [number(row[2]) for row in table(page, "files")] == expected + [None] * 3
    sort_by(page, "Score")
    assert [number(row[5]) for row in table(page, "files")] == sorted(row["total_score"] for row in rows)
    sort_by(page, "File")
    assert [row[0] for row in table(page, "files")] == sorted(row["name"] for row in rows)
    assert check_commands(page) == 7 + 2 * 7 and too_wide(browse("page.html", width=390)) == []


def test_a_sweep_over_levels_leads_with_wins_by_level_and_setting(shell, browse):
    flags = "--source-rate 4,8,32 --win-duration 200 --ticks 900"
    shell(f"cellsweep sweep --levels data/levels {flags} --out out")
    shell("cellsweep report out --out page.html")
    page, runs = browse("page.html"), "FROM 'out/runs/*.parquet'"
    assert text(page, ".lead") == (
        "5 of 9 runs are won (55.6%). The setting that matters most is source_rate: won goes from 0.0% at 4 to 100.0% "
        "at 32. The most wins, 3 of 3, are at source_rate 32."
    )
    assert texts(page, "#variance th") == ["source_rate", "level", "level × source_rate"]
    assert text(page, "h2") == "Wins by level and setting"
    wins = f"SELECT name, list(if(won_tick IS NULL, '✗', '✓') ORDER BY source_rate) {runs} GROUP BY name ORDER BY name"
    assert [texts(row, "th, td") for row in find(page, "#wins tr")[1:]] == [
        ["level", "4", "8", "32"],
        ["all levels", "0.0%", "66.7%", "100.0%"],
        *[[name, *marks] for name, marks in duckdb.sql(wins).fetchall()],
    ]
    longest = f"SELECT name, max(alive_ticks), count(won_tick) {runs} GROUP BY name ORDER BY name"
    listed = [(row[0], number(row[3]), number(row[6])) for row in table(page, "files")]
    assert listed == duckdb.sql(longest).fetchall()
    assert texts(page, ".estimates figcaption") == ["Share of wins by source_rate", "Mean alive_ticks by source_rate"]
    assert find(page, "#in-play") == []
    assert check_commands(page) == 3 + 2 * 9 and too_wide(browse("page.html", width=390)) == []


def test_wins_count_the_runs_that_were_not_kept(shell, browse):
    shell("cellsweep export --size 3 --cells 4 --rocks 0 --out unchecked.json")
    levels = "data/levels/myco-30-solution.json data/levels/plain-20.json unchecked.json"
    flags = "--layout nudged --count 40 --max-swap 4,8 --ticks 30 --keep won"
    shell(f"cellsweep sweep --levels {levels} {flags} --out out; cellsweep report out --out page.html")
    page = browse("page.html")
    census = "FROM 'out/census/*.parquet' WHERE name != 'unchecked.json'"
    shares = duckdb.sql(f"SELECT 100 * won_runs / evaluated {census} ORDER BY name, max_swap")
    assert texts(page, "#wins td[title]")[2:] == [f"{share:.1f}%" for (share,) in shares.fetchall()]
    assert table(page, "files")[1:] == [["plain-20.json", "✗ not won", "–", "–", "–", "–", "0 of 80"]]
    for button in find(page, "#wins button"):
        button.click()
        assert text(page, "#picked p").endswith("of 40 won. To replay one that is not won:")
        check_commands(page, only="#picked")
    assert check_commands(page) > 3


def test_each_cell_of_the_wins_leads_to_its_replay_and_own_settings_are_framed(shell, browse):
    level = json.loads(shell("cellsweep export data/levels/myco-30-solution.json --source-rate 8"))
    Path("slow.json").write_text(json.dumps(level))
    levels = "slow.json data/levels/plain-20-solution.json data/levels/plain-20.json"
    shell(f"cellsweep sweep --levels {levels} --source-rate 32,8,1 --ticks 60 --out out")
    shell("cellsweep report out --out page.html")
    page = browse("page.html", width=390, height=500)
    framed = {
        text(row, "th"): ["framed" in cell.get_attribute("class") for cell in find(row, "td")]
        for row in find(page, "#wins tr")[3:]
    }
    at_8, at_32 = [False, True, False], [False, False, True]
    assert framed == {"slow.json": at_8, "plain-20-solution.json": at_32, "plain-20.json": at_32}
    assert "the level's own source_rate" in text(page, "#wins .heat-key")

    press(page, Keys.TAB, Keys.TAB)
    for key, (row, column) in [("", (0, 0)), (Keys.RIGHT, (0, 1)), (Keys.DOWN, (1, 1)), (Keys.DOWN, (2, 1))]:
        press(page, key, Keys.ENTER)
        verdict = "won" if focused(page).text == "✓" else "not won"
        name, rate = list(framed)[row], (1, 8)[column]
        assert text(page, "#picked p") == f"{name} at source_rate {rate}: {verdict}. To replay it:"
        assert can_be_seen(page, find(page, "#picked")[0]) and can_be_seen(page, focused(page))
        assert check_commands(page, only="#picked") == 1
    press(page, Keys.TAB)
    assert focused(page).text.startswith("Level")

    assert text(page, "#files [data-name='plain-20.json'] small") == "never won, nor alive; here at source_rate 1"
    assert text(page, "#never-won") == "Never won: plain-20.json."


def test_a_level_that_is_never_won_shows_the_run_that_came_nearest(shell, browse):
    level = "data/levels/myco-30-solution.json --win-duration 100 --ticks 100"
    shell(f"cellsweep sweep --levels {level} --source-rate 1,2,32,4 --out out; cellsweep report out --out page.html")
    [(rate,)] = duckdb.sql("SELECT arg_max(source_rate, alive_ticks) FROM 'out/runs/*.parquet'").fetchall()
    assert rate != 1 and text(browse("page.html"), "#files small") == f"never won; nearest at source_rate {rate}"


def test_a_folder_of_levels_shows_its_curve_its_problems_and_each_pair(shell, browse):
    shutil.copytree("data/levels", "my levels")
    shutil.copy("data/scenarios/market.json", "my levels/<b>.json")
    shutil.copy("data/levels/myco-50.json", "my levels/myco-50-solution.json")
    Path("my levels/torn.json").write_text("{")
    shell("cellsweep report 'my levels' --out page.html")
    checks = json_lines(shell("cellsweep levels check 'my levels' --json || test $? = 3"))
    page = browse("page.html")
    assert text(page, "#summary") == "Problems in 3 of 5 levels." and find(page, "b") == []

    rated = [check for check in checks if check["difficulty"] is not None]
    assert texts(page, "#curve a") == [f"{check['name']}: {check['difficulty']:.1f}" for check in rated]
    heights = [point.rect["y"] + point.rect["height"] / 2 for point in find(page, "#curve a")]
    order = range(len(rated))
    assert sorted(order, key=lambda at: -heights[at]) == sorted(order, key=lambda at: rated[at]["difficulty"])
    assert len(find(page, "#curve .faulty")) == 2
    assert {text(kind, "code"): texts(kind, "a") for kind in find(page, "#problems details")} == {
        code: [check["name"] for check in checks if code in check["problems"]]
        for check in checks
        for code in check["problems"]
    }

    find(page, "#curve a")[1].click()
    start, solution = find(page, "article:target figure")
    assert text(page, "article:target h3") == "myco-30.json"
    assert start.rect["y"] == solution.rect["y"] and start.rect["x"] < solution.rect["x"]
    for figure, name in [(start, "myco-30.json"), (solution, "myco-30-solution.json")]:
        cells = json.loads(Path("my levels", name).read_text())["cells"]
        assert texts(figure, ".cell title") == [f"{cell['id']} at ({cell['x']}, {cell['y']})" for cell in cells]
    assert len(find(solution, ".glows")) == 30 > len(find(start, ".glows"))

    sort_by(page, "Difficulty")
    assert [row[0] for row in table(page, "levels")][2:] == ["plain-20.json", "myco-50.json", "torn.json"]
    assert check_commands(page) == 1 + 7 + 2 and too_wide(browse("page.html", width=390)) == []


def test_a_folder_of_levels_names_its_hardest_and_how_to_mend_each_problem(shell, browse):
    shutil.copytree("data/levels", "levels")
    shutil.copy("levels/myco-30-solution.json", "levels/plain-20-solution.json")
    shutil.copy("levels/myco-30-solution.json", "levels/alone-solution.json")
    for name in ("ready.json", "ready-solution.json"):
        shutil.copy("levels/myco-30-solution.json", f"levels/{name}")
    shutil.copy("levels/myco-30.json", "levels/myco-30-solution.json")
    shell("cellsweep report levels --out page.html")
    checks = json_lines(shell("cellsweep levels check levels --json || test $? = 3"))
    hardest = max(checks, key=lambda check: check["difficulty"] or 0)
    page = browse("page.html")
    assert text(page, ".lead").endswith(
        f"The hardest is {hardest['name']}, with a difficulty of {hardest['difficulty']:.1f}."
    )

    problems = texts(page, ".faults li")
    assert problems[1].startswith(
        "The solution is not won in play: once a player has laid it out, it is not won within 200"
    )
    assert problems[3].startswith(
        'The solution has other cells: compared with the start, the solution lacks "cell-b-002"'
    )
    assert len(find(page, ".mending")) == check_commands(page, only=".mending") == 4

    press(page, Keys.TAB, Keys.TAB, Keys.RIGHT)
    assert focused(page) == find(page, "#curve a")[1]
    press(page, Keys.TAB)
    assert focused(page) == find(page, "#problems summary")[0]


def test_of_many_settings_those_that_win_are_shown_in_order(shell, browse):
    flags = "--source-rate 32,4,3,2,1 --max-swap 8,4,2,1 --as-loaded --win-duration 100 --ticks 150"
    shell(f"cellsweep sweep --levels data/levels {flags} --out out; cellsweep report out --out p.html")
    page = browse("p.html")
    winning = "SELECT DISTINCT source_rate, max_swap FROM 'out/runs/*.parquet' WHERE won_tick > 0 ORDER BY ALL"
    assert texts(page, "#wins th[scope=col]")[1:] == [
        f"{rate}, {swap}" for rate, swap in duckdb.sql(winning).fetchall()
    ]
    assert text(page, "#wins .note") == "The others of the 20 settings never win."
    assert "These runs are as loaded" in text(page, "header #in-play")


def test_an_unfinished_sweep_lists_all_its_levels_and_names_no_best(shell, browse):
    flags = "--source-rate 1,32 --ticks 30 --shard 1/3"
    shell(f"cellsweep sweep --levels data/levels {flags} --out out; cellsweep report out --out p.html")
    page = browse("p.html")
    assert [row[1] for row in table(page, "files")] == ["✓ won", "not run", "not run"]
    assert texts(page, "#wins td[title]")[2:] == list("✗✓––––") and find(page, "#best-named") == []
