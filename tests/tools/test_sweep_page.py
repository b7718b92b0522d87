"""The page of a sweep of generated boards, in headless Chromium."""

import re

import duckdb
import pytest
from page_commands import check_commands
from reading import find, set_scheme, text, texts, too_wide
from selenium.webdriver.support.wait import WebDriverWait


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
        8,
    ]
    [(mean, best)] = duckdb.sql(
        "SELECT avg(quality_index), max(quality_index) FROM 'out/measures/*.parquet'"
    ).fetchall()
    quality = find(page, "#quality")[0].text
    assert f"is {mean:.3f} in the mean" in quality and f"{best:.3f} at best" in quality

    joined = f"{runs} JOIN 'out/measures/*.parquet' USING (run_id)"
    [(best, quality)] = duckdb.sql(
        f"SELECT total_score, quality_index {joined} WHERE stable ORDER BY total_score DESC, run_id LIMIT 1"
    ).fetchall()
    assert text(page, "#gallery strong") == f"Score {best:,} · Quality {quality:.2f}"
    assert text(page, "#gallery .command").startswith("cellsweep report ")
    stock, swap, share = duckdb.sql(
        f"SELECT start_stock, max_swap, 100 * avg(stable::INT) {runs} GROUP BY ALL ORDER BY 3 DESC"
    ).fetchall()[0]
    assert f"is start_stock {stock} and max_swap {swap}, at {share:.1f}%." in text(page, ".lead")
    assert texts(page, "#components figure:first-child .axis-title") == ["total_score", "runs"]
    assert text(page, ".heat-key").split() == ["0.0%", f"{share:.1f}%"]
    assert check_commands(page) == 2 + 2 * 12

    def lightness(selector, name="background-color"):
        return sum(map(int, re.findall(r"\d+", find(page, selector)[0].value_of_css_property(name))[:3]))

    for scheme, is_light in [("light", True), ("dark", False)]:
        set_scheme(page, scheme)
        assert (lightness("body") > lightness("body", "color")) == is_light
        shades = [lightness("body")] + [lightness(f".heat-key .heat{shade}") for shade in range(6)]
        assert shades == sorted(shades, reverse=is_light)


@pytest.mark.parametrize("formula", ["stable", "strained_cells/cells < 0.7", "strain_penalty/cells:min"])
def test_a_sweeps_page_shows_what_effects_prints(shell, browse, formula):
    shell(f"cellsweep sweep data/plan.toml --size 5 --out out; cellsweep report out --of '{formula}' --out page.html")
    page = browse("page.html")
    printed = [line.split() for line in shell(f"cellsweep effects out --of '{formula}'").splitlines()]
    for summary in find(page, ".estimates summary")[::2]:
        summary.click()
    shown = [row.text.split() for row in find(page, "#certainty p:not(.note), #best tr, #variance tr, .estimates tr")]
    shown = [words for words in shown if words]
    assert len(shown) == 1 + 6 + 5 + 2 * 4 and all(words in printed for words in shown)


def test_with_nothing_stable_the_funnel_is_explained_and_the_advice_works(shell, browse):
    shell("cellsweep sweep --preset sparse --count 300 --out out; cellsweep report out --out page.html")
    page = browse("page.html")
    counts = "count(*) FILTER (has_swaps AND NOT has_reactions), count(*) FILTER (NOT low_strain)"
    lost, strained = duckdb.sql(f"SELECT {counts} FROM 'out/runs/*.parquet'").fetchall()[0]
    assert f"loses the most at has_reactions, {lost} runs" in text(page, "#first-loss")
    assert f"low_strain in {strained}." in text(page, "#first-loss")
    assert "low_strain is most to blame" in text(page, "#advice")
    # With one combination, there are no settings to compare.
    assert texts(page, "#certainty p")[1:] == ["stable is the same in every run."]
    assert check_commands(page) == 4 + 2 * 12


def test_charts_without_data_are_left_out(shell, browse):
    sweep = "--preset dense --max-swap 1,2 --source-rate 2,4 --ticks 30 --count 5 --tables measures"
    shell(f"cellsweep sweep {sweep} --keep stable --out none; cellsweep report none --out none.html")
    page = browse("none.html")
    assert find(page, "svg, .heat-map, #first-loss") == [] and "No run was kept" in text(page, "header")
    assert "share their seeds" in text(page, "#certainty") and "total_score" not in text(page, "#certainty")
    shell(f"cellsweep sweep {sweep} --out all; cellsweep report all --out all.html")
    assert "total_score may still tell the settings apart" in shell("cellsweep effects all")
    assert {title.split(" by ")[0] for title in texts(browse("all.html"), ".estimates figcaption")} == {
        "Mean total_score"
    }


@pytest.mark.parametrize(("formula", "decimals"), [("stable", 1), ("run_id = 7", 2)])
def test_percentages_have_one_precision_and_all_fits_a_phone(shell, browse, formula, decimals):
    sweep = "--preset stocked --size 4 --ticks 30 --start-stock 0,10 --max-swap 1..24 --count 80"
    shell(f"cellsweep sweep {sweep} --out out; cellsweep report out --of '{formula}' --out page.html")
    page = browse("page.html", width=390)
    assert len(find(page, ".heat-map td[title]")) == 48 and too_wide(page) == []
    words = re.sub(r"95% (interval|confidence)", "", " ".join(part.text for part in find(page, ".lead, section")))
    assert {len(digits) for digits in re.findall(r"\d(?:\.(\d+))?%", words)} == {decimals}


def test_one_run_is_singular(shell, browse):
    shell("cellsweep run --preset stocked --seed 2 --out out; cellsweep report out --out page.html")
    page = browse("page.html")
    assert re.match(r"[01] of 1 run is stable", text(page, "#summary")) and check_commands(page) == 2
    assert find(page, ".histogram") == []


def test_the_commands_of_different_pages_can_be_pasted_into_one_folder(shell, browse):
    outputs = {}
    for at, sweep in enumerate(["stocked --start-stock 0,10", "stocked --start-stock 0,20", "sparse", "dense"]):
        shell(f"cellsweep sweep --preset {sweep} --ticks 20 --count 9 --out {at}")
        shell(f"cellsweep report {at} --out {at}.html")
        for command in texts(browse(f"{at}.html"), ".command"):
            if "--out" in command and "--extend" not in command:
                assert outputs.setdefault(command.split("--out ")[1], command) == command
    fresh = [command for name, command in outputs.items() if name.startswith("fresh")]
    assert len(fresh) == 2 and len(outputs) > 30
    shell("; ".join(fresh))


def test_the_top_names_the_setting_that_matters_most_and_the_flag_that_blocks(shell, browse):
    sweep = "--preset stocked --size 5 --ticks 60 --glow-ttl 2,9 --count 60"
    shell(f"cellsweep sweep {sweep} --start-stock 0,5,20 --out out; cellsweep report out --out page.html")
    page, runs = browse("page.html"), "FROM 'out/runs/*.parquet'"
    shares = duckdb.sql(f"SELECT 100 * avg(stable::INT), start_stock {runs} GROUP BY ALL ORDER BY ALL").fetchall()
    ends = " to ".join(f"{share:.1f}% at {stock}" for share, stock in (shares[0], shares[-1]))
    assert f"The setting that matters most is start_stock: stable goes from {ends}." in text(page, ".lead")
    [(strained,)] = duckdb.sql(f"SELECT count(*) FILTER (NOT low_strain) {runs}").fetchall()
    assert text(page, ".lead").endswith(f"too many cells are strained (low_strain), in {strained} runs.")

    shell("cellsweep sweep --preset stocked --max-swap 2,4,8 --start-stock 5,10,20,30,40 --count 100 --out both")
    shell("cellsweep report both --out both.html")
    assert re.search("is max_swap: .* start_stock matters nearly as much.$", text(browse("both.html"), "#strongest"))
    shell(f"cellsweep sweep {sweep} --out glow; cellsweep report glow --out glow.html")
    assert text(browse("glow.html"), "#strongest") == "No setting changes stable on its own."
    shell("cellsweep sweep --preset stocked --size 5 --ticks 60 --rng xoshiro,dotnet --count 60 --out rng")
    shell("cellsweep report rng --of total_score --out rng.html")
    assert re.fullmatch("No setting clearly matters. With rng, .* chance.", text(browse("rng.html"), "#strongest"))


@pytest.mark.parametrize(
    ("of", "order", "title"),
    [("strain_penalty", "strain_penalty", "best"), ("swaps/reactions", "swaps/reactions DESC", "highest")],
)
def test_the_best_boards_go_by_what_the_page_is_of(shell, browse, of, order, title):
    shell("cellsweep sweep --preset stocked --size 5 --ticks 60 --max-swap 1,8 --count 60 --out out")
    shell(f"cellsweep report out --of {of} --out page.html")
    page = browse("page.html")
    best = f"SELECT run_id, {of} FROM 'out/runs/*.parquet' ORDER BY {order}, stable DESC, total_score DESC, run_id"
    best = duckdb.sql(best).fetchall()[:12]
    assert [int(facts.split()[-1]) for facts in texts(page, "#gallery p small")] == [run_id for run_id, _ in best]
    assert float(text(page, "#gallery strong").split()[1]) == pytest.approx(best[0][1], abs=0.001)
    assert f"The {title} boards for {of}" in texts(page, "h2")


def test_on_a_phone_a_table_that_is_too_wide_says_so_and_breaks_no_number(shell, browse):
    sweep = (
        "--start-stock 10,20,30,40,100 --need-capacity 100,200 --need-desired 8,16 --need-reserve 1,4 --max-swap 2,8"
    )
    shell(f"cellsweep sweep --preset stocked --size 4 --ticks 30 {sweep} --count 5 --out out")
    shell("cellsweep report out --out page.html")
    hints = """return [...document.querySelectorAll(".scroll")].map((box) => [
        box.scrollWidth > box.clientWidth, box.tabIndex == 0,
        getComputedStyle(box, "::before").content.includes("Scroll")])"""
    broken = """return [...document.querySelectorAll(".scroll :is(th, td)")].filter((cell) => {
        const words = document.createRange();
        words.selectNodeContents(cell);
        const lines = new Set([...words.getClientRects()].map((box) => box.y));
        return /^[\\d.,%]+$/.test(cell.textContent) && lines.size > 1;
    }).length"""
    page = browse("page.html", width=390)
    assert too_wide(page) and page.execute_script(broken) == 0
    WebDriverWait(page, 5).until(lambda _: set(map(tuple, page.execute_script(hints))) == {(True,) * 3, (False,) * 3})
