"""Runs every command that a page shows, in an empty folder elsewhere, and holds its result to the text around it."""

import html
import json
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from reading import find, json_lines, number, table, text, texts
from selenium.webdriver.common.by import By


def check_commands(page, only=None):
    """Returns how many there are, in all or in `only` one place. One that stands in no known place fails."""
    places = {
        "#gallery article": check_card,
        "#files tr": check_listed_run,
        ".pair figure": check_layout,
        "#solution": check_solution,
        "#advice li": check_tip,
        "#best": check_fresh_seeds,
        "#seeds": check_added_boards,
        "#crossings": check_more_seeds,
        "#check": check_levels,
        "#again": check_run,
        "#picked": check_picked,
        ".mending": check_mending,
    }
    checked = 0
    for selector, check in places.items():
        for place in find(page, selector) if only in (None, selector) else []:
            for command in texts(place, ".command"):
                with tempfile.TemporaryDirectory() as elsewhere:
                    check(page, place, Pasted(command, Path(elsewhere)))
                checked += 1
    assert checked == len(find(page, f"{only or ''} .command"))
    return checked


class Pasted:
    def __init__(self, command, folder):
        self.command, self.folder = command, folder
        self.name = command.split()[1]

    def run(self, more="", statuses=(0,)):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", self.command + more], cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode in statuses, done.stderr
        return done.stdout

    def json(self, statuses=(0,)):
        return json_lines(self.run(" --json", statuses))

    def outcome(self):
        """The score, winning tick, living ticks and stability that a `run` prints, or that a `report` draws."""
        if self.name == "run":
            [row] = self.json()
            return row["total_score"], row["won_tick"], row["alive_ticks"], row["stable"]
        assert self.name == "report"
        self.run()
        [page] = [path.read_text() for path in self.folder.glob("*.html")]
        assert 'id="slider"' in page
        words = html.unescape(re.sub("<[^>]*>", "", page[page.index("<main>") : page.index('<script id="replay"')]))
        won, alive = (re.search(pattern, words) for pattern in (r"It is won in tick (\d+)", r"is alive in ([\d,]+) of"))
        living = number(alive[1]) if alive else 0 if "is never alive" in words else None
        return number(words.split("Score ")[1]), won and int(won[1]), living, "Why it is stable" in words


def check_verdict(verdict, won_tick, is_stable):
    if "won" in verdict:
        assert number(verdict) == won_tick
    else:
        assert verdict == ("✓ stable" if is_stable else "✗ not stable")


def check_card(_, card, pasted):
    score, won_tick, _, is_stable = pasted.outcome()
    assert score == number(text(card, "strong").split("Score")[1])
    check_verdict(text(card, ".verdict"), won_tick, is_stable)


def check_run(page, _, pasted):
    score, won_tick, _, is_stable = pasted.outcome()
    assert score == number(text(page, "#score"))
    check_verdict(text(page, "h1 .verdict"), won_tick, is_stable)


def check_listed_run(_, row, pasted):
    score, won_tick, alive_ticks, _ = pasted.outcome()
    listed = [number(cell) for cell in texts(row, "td")]
    if "no run kept" in row.text:
        assert won_tick is None and "not won" in row.text
        return
    assert (listed[1], listed[4]) == (won_tick, score) and alive_ticks in (listed[2], None)


def check_picked(_, panel, pasted):
    assert (pasted.outcome()[1] is None) == ("not won" in text(panel, "p"))


def check_mending(_, advice, pasted):
    """What it writes has none of the problems that it is said to mend."""
    pasted.run()
    [written] = [path for path in pasted.folder.iterdir() if not path.name.startswith(".")]
    [check] = Pasted(f"cellsweep levels check {shlex.quote(written.name)}", pasted.folder).json(statuses=(0, 3))
    mended = set(texts(advice.find_element(By.XPATH, ".."), ".faults code"))
    assert mended and not mended & set(check["problems"])


def check_layout(_, figure, pasted):
    assert pasted.outcome()[1] == number(text(figure, "figcaption"))


def check_solution(_, section, pasted):
    won = re.search(r"then won in tick (\d+)", section.text)
    if pasted.name == "report":
        assert pasted.outcome()[1] == int(won[1])
        return
    [solved] = pasted.json()
    assert solved["solved"]
    if "To get these moves again" in section.text:
        tiles = [[f"({move[end]['x']}, {move[end]['y']})" for end in ("from", "to")] for move in solved["moves"]]
        moves = [
            f"{move['cell']} from {start} to {end}" for move, (start, end) in zip(solved["moves"], tiles, strict=True)
        ]
        assert (moves, solved["won_tick_in_play"]) == (texts(section, "#moves li"), int(won[1]))
        assert f"then won in tick {won[1]}." in pasted.run()


def check_tip(_, tip, pasted):
    [result] = pasted.json()
    if pasted.name == "search":
        assert result["stable"] is True
    else:
        low, high = {"2 in 3": (0.6, 0.73), "nearly all": (0.95, 1)}[re.search("2 in 3|nearly all", tip.text)[0]]
        assert low <= result["stable"] / result["evaluated"] <= high


def check_fresh_seeds(page, section, pasted):
    [summary] = pasted.json()
    plan = json.loads(Path(pasted.folder, summary["out"], "plan.json").read_text())["plan"]
    headings, best = [texts(row, "th, td") for row in find(section, "tr")[:2]]
    assert [str(plan[name]) for name in headings[:-3]] == best[:-3]
    stored = {row.find_element(By.TAG_NAME, "th").get_attribute("textContent"): row for row in find(page, "header tr")}
    seed, count = (number(texts(stored[key], "td")[0]) for key in ("seed", "count"))
    assert plan["seed"] == seed + count and summary["evaluated"] == plan["count"]


def check_added_boards(_, __, pasted):
    assert "to replay for" in pasted.run(" --dry-run")


def check_more_seeds(_, section, pasted):
    seeds = re.search(r"About ([\d,]+) seeds", section.text)[1]
    assert f"with {seeds} seeds" in pasted.run(" --dry-run")


def check_levels(page, _, pasted):
    checks = pasted.json(statuses=(0, 3))
    listed = {name: cells for name, *cells in table(page, "levels")}
    for check, level in zip(checks, find(page, ".level-pairs article"), strict=True):
        _, *numbers, difficulty, _ = listed[check["name"]]
        assert [number(cell) for cell in numbers] == [
            check[key] for key in ("cells", "moves", "won_tick", "alive_ticks", "best_flow")
        ]
        assert (
            difficulty == "–" if check["difficulty"] is None else abs(float(difficulty) - check["difficulty"]) < 0.051
        )
        shown = zip(texts(level, ".faults code"), texts(level, ".faults .detail"), strict=True)
        assert sorted(f"{code}: {detail}" for code, detail in shown) == sorted(check["details"])
