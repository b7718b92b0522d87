"""Every command and query that cellsweep prints works as pasted, and gives the result beside it."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest

SWEEP = "sweep --preset stocked --size 4 --ticks 40 --max-swap 2,8 --count 30 --tables measures"
NAMES = ["plain", "seed=7", "-x", "~", "~x", "a\\b", "a\\b[1]", "it's $HOME", "[q]*?", "s3:", "é\x1b\nx", "a/../b/"]


def cellsweep(words, *more, status=0, stdin=None):
    done = subprocess.run(["cellsweep", *words.split(), *more], capture_output=True, text=True, input=stdin)
    assert done.returncode == status, done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    return done.stdout + done.stderr


def commands(text):
    return re.findall(r"(?:^|  |: )((?:cellsweep|duckdb) [a-z-].*)$", text, re.MULTILINE)


def without_spans(name):
    """A page has each word of a command in a span, so that no line breaks within it."""
    return re.sub("</?span>", "", Path(name).read_text())


def on_page(name, command):
    lines = map(html.unescape, re.findall(r'<pre class="command">(.*?)</pre>', without_spans(name), re.DOTALL))
    return [line for line in lines if line.startswith(f"cellsweep {command}")]


def rows(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def results(row):
    columns = list(row)
    return {column: row[column] for column in columns[columns.index("ticks") : columns.index("sustained_ticks") + 1]}


def replayed(shell, command):
    return results(json.loads(shell(f"{command} --json")))


@pytest.mark.parametrize("name", NAMES)
def test_what_a_sweep_prints(shell, name):
    os.mkdir("a")
    cellsweep(f"{SWEEP} --seed 500 --out [q]xy")
    first = cellsweep(f"{SWEEP} --shard 1/2", f"--out={name}")
    [resume] = commands(cellsweep("status --", name).split("Resume")[1])
    printed = shell(resume)
    assert "Runs 0 to 29" in first and " of 60 runs" in printed
    for stray in ["._part-000000000000.parquet", "part-000000000000 (1).parquet", "part-000000000000 2.parquet"]:
        shutil.copy(f"{name}/runs/part-000000000000.parquet", f"{name}/runs/{stray}")

    best = rows(cellsweep("top --by stable,total_score --json --", name))
    expected = [tuple(row[key] for key in ["run_id", "seed", "max_swap", "total_score", "stable"]) for row in best]
    assert duckdb.connect().sql(re.findall(r"SELECT .*;", printed)[0]).fetchall() == expected

    top, effects, report, views = commands(printed)
    add_boards, confirm = commands(shell(effects))
    assert shell(top) == cellsweep("top --", name).split("warning")[0]
    shell(report)
    assert [replayed(shell, command) for command in on_page("report.html", "run")[:3]] == [results(r) for r in best[:3]]
    assert on_page("report.html", "sweep")[0].rsplit("-", 1)[0] == confirm and " of 500 runs" in shell(confirm)
    counts = "SELECT count(*), max(seed), (SELECT sum(evaluated) FROM census) FROM runs JOIN measures USING (run_id)"
    assert shell(f"{views} -csv -noheader -c '{counts}'") == "60,30,60\n"
    shell(add_boards)
    assert "held out" in shell(effects)


@pytest.mark.parametrize("name", ["-x", "it's $HOME", "é\x1b\nx"])
def test_what_replays_a_scenario(shell, name):
    level, flags = (
        f"./{name}.json",
        "--max-swap 1 --swap-rounds 2 --ticks 100 --need-overflow false --event-capacity 99",
    )
    shutil.copy("data/scenarios/village-solution.json", level)
    [row] = rows(cellsweep(f"run {flags} --json", level, f"--out={name}"))
    cellsweep(f"report {flags} --out file.html --", level[2:])
    cellsweep("report --out folder.html --", name)
    cellsweep("report --run-id 0 --out run.html --", name)
    cellsweep("top", f"--export={name}-best", "--", name)
    printed = [
        *on_page("file.html", "run"),
        *on_page("folder.html", "run"),
        *on_page("run.html", "run"),
        *commands(Path(f"{name}-best/001-run-0.txt").read_text()),
        *commands(cellsweep("export --run-id 0", f"--out={name}-copy", "--", name)),
        *commands(cellsweep(f"export {flags}", level, f"--out={name}-strict")),
    ]
    assert [replayed(shell, command) for command in printed] == [results(row)] * 6
    os.mkdir("elsewhere")
    assert [replayed(shell, f"cd elsewhere; {command}") for command in printed[:3]] == [results(row)] * 3
    shell(f"cd elsewhere; {on_page('folder.html', 'report')[0]}")
    assert on_page(*Path("elsewhere").glob("run-0-*.html"), "run") == [printed[2]]
    assert row["won_tick"] is None and "✗ not won" in Path("file.html").read_text()

    [run] = commands(cellsweep("sweep --out no", level, status=2))
    assert replayed(shell, run)["won_tick"] == rows(cellsweep("run --json", level))[0]["won_tick"]


def test_a_stream_gets_flags_and_no_command(shell):
    level, flags = Path("data/scenarios/village-solution.json").read_text(), "--ticks 100 --max-swap 1"
    cellsweep(f"report - {flags} --out page.html", stdin=level)
    assert on_page("page.html", "") == [] and f"<code>{flags}</code>" in without_spans("page.html")

    cellsweep("report - --out plain.html", stdin=level)
    assert "Save it as one, and run that as it is." in without_spans("plain.html")

    piped = "cellsweep export --preset stocked --ticks 90 | cellsweep run -"
    assert replayed(shell, piped) == replayed(shell, "cellsweep run --preset stocked --ticks 90")


def test_what_a_search_and_the_advice_print(shell):
    Path("found").write_text("mine")
    Path("report.html").write_text("mine")
    _, _, search, top, _, report, _ = commands(cellsweep("sweep --preset dense --ticks 20 --count 3 --out out"))
    shell(f"{top}; {report}")
    [best] = commands(shell(search))
    assert replayed(shell, best) == results(rows(cellsweep("top found-2 --json"))[0])
    assert Path("found").read_text() == Path("report.html").read_text() == "mine"
    sweep, views = (commands(cellsweep(f"{name} --help"))[-1] for name in ("", "views"))
    shell(sweep)
    assert shell(f"{views} -csv -noheader -c 'SELECT count(*) FROM runs'") == "600\n"


def test_views_leave_out_what_is_not_whole_and_keep_their_columns(shell):
    def viewed(folder, query):
        database = duckdb.connect()
        database.execute(shell(f"cellsweep views {folder}"))
        return database.sql(query).fetchall()

    for shard in (1, 3):
        cellsweep(f"{SWEEP} --shard {shard}/3 --out out")
    columns = viewed("out", "DESCRIBE FROM runs, measures")
    shutil.copy("out/runs/part-000000000000.parquet", "out/runs/part-000000000099.parquet")
    assert viewed("out", "SELECT count(*) FROM runs") == [(40,)]
    os.truncate("out/measures/part-000000000040.parquet", 100)
    assert viewed("out", "SELECT count(*), max(run_id) FROM runs") == [(20, 19)]
    os.remove("out/census/part-000000000000.parquet")
    assert viewed("out", "FROM runs") == [] and viewed("out", "DESCRIBE FROM runs, measures") == columns

    [mend] = commands(cellsweep("top out", status=2))
    shell(mend)
    assert viewed("out", "SELECT count(*), count(DISTINCT run_id) FROM runs") == [(60, 60)]


@pytest.mark.parametrize("name", ["-x", "it's $HOME", "é\x1b\nx"])
def test_what_a_sweep_of_levels_prints(shell, name):
    shutil.copy("data/levels/myco-30-solution.json", f"./{name}.json")
    flags = "--layout nudged --count 5 --source-rate 8,32 --ticks 30"
    printed = cellsweep(f"sweep {flags} --levels data/levels/plain-20.json", f"./{name}.json", f"--out={name}")
    counts = duckdb.connect().sql(re.findall(r"SELECT .*;", printed)[0]).fetchall()
    assert {count[:3] for count in counts} == {(n, r, 5) for n in ("plain-20.json", f"{name}.json") for r in (8, 32)}
    cellsweep("report --out page.html --", name)
    best = rows(cellsweep("top --by won,alive_ticks,total_score --json --", name))
    assert [replayed(shell, command) for command in on_page("page.html", "run")[:3]] == [results(r) for r in best[:3]]
    assert shell(commands(printed)[1]).startswith("won: ")
    assert "no_solution" in cellsweep("levels check", f"./{name}.json", status=3)


@pytest.mark.parametrize("name", ["-x", "it's $HOME", "é\x1b\nx"])
def test_what_making_levels_prints(shell, name):
    os.mkdir(name)
    Path(name, "level-005.json").write_text(json.dumps(json.loads(Path("data/made/level-005.json").read_text())))
    [complete] = commands(cellsweep("levels make 5", f"--out={name}"))
    shell(complete)
    assert len(list(Path(name).glob("level-005*"))) == 5 and "No problem" in cellsweep("levels check --", name)
