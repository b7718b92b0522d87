"""The commands and queries of the docs run, and give what the docs say."""

import re
from pathlib import Path

import duckdb


def blocks(text, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


def test_the_readmes_sweep_and_query_give_its_output(shell, page_text):
    readme = page_text("README.md")
    printed = shell(re.findall(r"^cargo run --release -- (sweep .*)", readme, re.MULTILINE)[0].join(["cellsweep ", ""]))
    database = duckdb.connect()
    assert str(database.sql(blocks(readme, "sql")[0])).strip() == blocks(readme, "text")[0].strip()
    assert len(database.sql(re.findall(r"SELECT .*;", printed)[0]).fetchall()) == 10


def test_every_recipe_gives_rows(shell, page_text):
    recipes, database = page_text("docs/recipes.md"), duckdb.connect()
    shell(blocks(recipes, "sh")[0])
    database.execute(shell(re.findall(r"\$\((.*)\)", blocks(recipes, "sh")[1])[0]))
    for query in blocks(recipes, "sql"):
        assert database.execute(query).fetchall(), query


def test_gnu_parallel_runs_the_shards(shell, page_text):
    [command] = [block for block in blocks(page_text("docs/sweeps.md"), "sh") if block.startswith("parallel")]
    shell(f"{command}cellsweep sweep data/plan.toml --out whole")
    sharded, whole = (duckdb.sql(f"FROM '{name}/runs/*.parquet' ORDER BY run_id") for name in ("planned", "whole"))
    assert sharded.fetchall() == whole.fetchall()
    assert shell("cellsweep status planned").startswith("Finished")


def test_the_extension_makes_what_the_docs_say(shell, page_text):
    [commands] = [block for block in blocks(page_text("docs/sweeps.md"), "sh") if "--out growing" in block]
    assert "Made 250 runs and filled the added tables for 200 earlier runs" in shell(f"exec 2>&1\n{commands}")


def test_shared_runs_give_the_rows_of_separate_sweeps(shell, page_text):
    [command] = [block for block in blocks(page_text("docs/sweeps.md"), "sh") if "--out lengths" in block]
    shell(f"{command}cellsweep sweep --preset dense --ticks 300 --glow-ttl 2 --count 200 --out alone")
    query = "SELECT * EXCLUDE (run_id, combination) FROM '{}/runs/*.parquet' WHERE ticks = 300 AND glow_ttl = 2"
    shared, alone = (duckdb.sql(f"{query.format(name)} ORDER BY seed").fetchall() for name in ("lengths", "alone"))
    assert shared == alone and len(alone) == 200


def test_measures_without_resilience_lack_just_two_columns(shell, page_text):
    shell(blocks(page_text("docs/measures.md"), "sh")[0])
    counts = duckdb.sql("SELECT count(COLUMNS(*)) FROM 'qualities/measures/*.parquet'")
    lacking = {name: count for name, count in zip(counts.columns, counts.fetchall()[0], strict=True) if count != 1000}
    assert lacking == {"resilience": 0, "extended_score": 0}


def test_the_page_on_levels_prints_what_it_shows(shell, page_text):
    page = page_text("docs/levels.md")
    printed = "".join(shell(commands) for commands in blocks(page, "sh"))
    for shown in blocks(page, "text"):
        assert shown in printed
    rates = duckdb.sql(blocks(page, "sql")[0]).fetchall()
    assert rates == [("myco-30-solution.json", 8), ("myco-50-solution.json", 8), ("plain-20-solution.json", 8)]

    counted = duckdb.sql("SELECT name, sum(won_runs) FROM 'nudged/census/*.parquet' GROUP BY ALL ORDER BY ALL")
    kept = duckdb.sql("SELECT name, count(won_tick) FROM 'nudged/runs/*.parquet' GROUP BY ALL ORDER BY ALL").fetchall()
    assert counted.fetchall() == kept and len(kept) == 3
    assert duckdb.sql(re.findall(r"SELECT .*;", printed)[0]).fetchall()[0] == ("myco-30-solution.json", 4, 1, 0)
    shell("cp data/levels/*[0-9].json solved && cellsweep levels check solved")


def test_the_page_on_making_levels_prints_what_it_shows(shell, page_text):
    page = page_text("docs/making-levels.md")
    printed = "".join(shell(commands) for commands in blocks(page, "sh"))
    for shown in blocks(page, "text"):
        assert shown in printed
    shell("diff -r --exclude .cellsweep-files made data/made && cellsweep levels check at-rate-8")
    assert "19 → 17" in printed


def test_the_page_on_a_question_prints_what_it_shows(shell, page_text):
    page = page_text("docs/research.md")
    printed = "".join(shell(commands) for commands in blocks(page, "sh"))
    for shown in blocks(page, "text"):
        # A line of dots stands for what is left out, and an estimate depends on the machine.
        for piece in re.split(r"^(?:…|Time .*|Size .*)\n", shown, flags=re.MULTILINE):
            assert piece in printed


def test_the_page_on_scores_prints_what_it_shows(shell, page_text):
    page = page_text("docs/scores.md")
    printed = "".join(shell(commands) for commands in blocks(page, "sh"))
    for shown in blocks(page, "text"):
        for piece in shown.split("…\n"):
            assert piece in printed
    assert blocks(page, "toml") == [page_text("data/score.toml")]
    for command in re.findall(r"To (?:run|check) it: (.*)", printed):
        shell(command)


def test_the_pages_on_effects_and_formulas_run(shell, page_text):
    shell(blocks(page_text("docs/formulas.md"), "sh")[0])
    page = page_text("docs/effects.md")
    printed = shell(blocks(page, "sh")[0])
    assert blocks(page, "text")[0] in printed
    [(effect, margin)] = duckdb.sql(blocks(page, "sql")[0]).fetchall()
    assert f"{effect:+.1f}  {effect - margin:+.1f} to {effect + margin:+.1f}" in printed


def test_the_page_on_pages_runs(shell, page_text):
    shell(blocks(page_text("docs/pages.md"), "sh")[0] + "ls level.html levels.html ran.html run.html")


def test_the_examples_that_reference_pages_start_with_run(shell, page_text):
    shell("cellsweep sweep --preset stocked --count 20 --out first")
    assert len(duckdb.sql(blocks(page_text("docs/tables.md"), "sql")[0]).fetchall()) == 3
    for page in ("words", "rules", "parameters", "files", "scenarios"):
        assert shell(blocks(page_text(f"docs/{page}.md"), "sh")[0]), page


def test_every_link_leads_to_a_file_and_a_heading():
    root = Path(__file__).resolve().parents[2]
    for page in [*root.glob("*.md"), *root.glob("docs/*.md"), root / "data/README.md", root / "python/README.md"]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings], page
