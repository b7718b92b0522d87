"""The `boards` table, and what `effects` and the page make of it, agree with DuckDB."""

import json

import duckdb
import pytest
from page_commands import check_commands
from reading import find, text, texts, too_wide

# The table `designs` has what `cells` lacks: each cell's rate.
FEATURES = """
CREATE VIEW board AS
SELECT run_id, cell, x, y, kind <> 'Standard' AS is_myco, product, supply,
    CASE WHEN is_myco THEN [] ELSE coalesce(string_split(needs, ','), []) END AS wants,
    list_filter(list_append(wants, product), lambda r: r IS NOT NULL) AS holds
FROM cells JOIN designs USING (run_id, cell);

CREATE VIEW sides AS
SELECT a.run_id, a.cell, b.cell AS other, b.product AS next_door,
    a.is_myco OR b.is_myco OR len(list_intersect(a.holds, b.holds)) >= 2 AS trades,
    coalesce(list_contains(a.wants, b.product) AND list_contains(b.wants, a.product), false) AS is_reciprocal
FROM board a JOIN board b ON a.run_id = b.run_id AND abs(a.x - b.x) + abs(a.y - b.y) = 1;

WITH RECURSIVE reach AS (
    SELECT run_id, cell AS start, cell FROM board
    UNION SELECT run_id, start, other FROM reach JOIN sides USING (run_id, cell) WHERE trades
),
sizes AS (SELECT run_id, count(*) AS size FROM reach GROUP BY run_id, start),
made AS (SELECT run_id, product AS r, count(*) AS n, sum(supply) AS units FROM board WHERE NOT is_myco GROUP BY ALL),
used AS (SELECT run_id, r, count(*) AS users FROM (SELECT run_id, unnest(holds) AS r FROM board) GROUP BY ALL),
wanted AS (SELECT run_id, cell, unnest(wants) AS r FROM board),
met AS (
    SELECT run_id, coalesce(bool_or(next_door = r), false) AS is_met
    FROM wanted LEFT JOIN sides USING (run_id, cell) GROUP BY run_id, cell, r
)
SELECT run_id,
    (SELECT sum(n) ^ 2 / (resources * sum(n * n)) FROM made WHERE run_id = runs.run_id),
    (SELECT min(coalesce(units, 0) / users) FROM used LEFT JOIN made USING (run_id, r) WHERE run_id = runs.run_id),
    (SELECT avg(is_met::INT) FROM met WHERE run_id = runs.run_id),
    (SELECT coalesce(avg(is_reciprocal::INT), 0) FROM sides WHERE run_id = runs.run_id),
    (SELECT coalesce(avg(trades::INT), 0) FROM sides WHERE run_id = runs.run_id),
    (SELECT count(*) FILTER (size = 1) FROM sizes WHERE run_id = runs.run_id),
    (SELECT max(size) FROM sizes WHERE run_id = runs.run_id)
FROM runs ORDER BY run_id
"""


@pytest.mark.parametrize(
    "making",
    [
        "sweep --size 7 --rocks 6 --cells 3,30 --resources 4,9 --mycos 0,1 --white-mycos 0,1 --ticks 3 --count 3",
        "sweep --preset stocked --size 6 --rocks 5 --cells 20 --resources 7 --min-needs 1 --rate-spread 2 --ticks 3 \
            --source-interval 1,3 --product-skew 0,40 --placement clump --rock-pattern walls --count 8",
        "sweep --levels data/levels --layout nudged --ticks 3 --count 3",
        "run data/levels data/finds --ticks 3",
    ],
)
def test_the_features_equal_a_query_on_cells(shell, making):
    shell(f"cellsweep {making} --tables boards,cells --out out")
    database = duckdb.connect()
    database.execute(shell("cellsweep views out") + "CREATE TABLE designs (run_id BIGINT, cell BIGINT, supply DOUBLE)")
    rows = []
    for (run_id,) in database.sql("SELECT run_id FROM runs").fetchall():
        for at, cell in enumerate(json.loads(shell(f"cellsweep export out --run-id {run_id}"))["cells"]):
            sources = cell.get("sources", [])
            rows.append((run_id, at, sum(one["quantityPerTick"] / one.get("intervalTicks", 1) for one in sources)))
    database.execute("INSERT INTO designs SELECT unnest($1), unnest($2), unnest($3)", list(zip(*rows, strict=True)))
    expected = database.execute(FEATURES).fetchall()
    assert len(expected) > 8
    assert database.sql("FROM boards ORDER BY run_id").fetchall() == [pytest.approx(row, rel=1e-12) for row in expected]


def test_a_features_auc_is_the_share_of_pairs_within_a_combination(shell):
    shell("cellsweep sweep --preset stocked --size 5 --ticks 60 --max-swap 2,8 --count 150 --tables boards --out out")
    database = duckdb.connect()
    database.execute(shell("cellsweep views out") + "CREATE VIEW joined AS FROM runs JOIN boards USING (run_id)")
    features = json.loads(shell("cellsweep effects out --json"))["why_seeds_differ"]["features"]
    for feature in features[:4]:
        name = feature["name"]
        [(auc,)] = database.sql(
            f"""SELECT avg((sign(a.{name} - b.{name}) + 1) / 2) FROM joined a JOIN joined b USING (combination)
            WHERE a.stable AND NOT b.stable"""
        ).fetchall()
        assert feature["auc"]["value"] == pytest.approx(max(auc, 1 - auc))
        assert feature["direction"] in (None, "higher" if auc > 0.5 else "lower")
    assert features[0]["direction"] == "higher" and features[4]["auc"] is None


def test_the_columns_work_in_a_score(shell):
    shell("""cellsweep sweep --preset stocked --size 4 --ticks 9 --count 20 --tables measures,boards --out out
        printf '[score]\\nfinal = "calm_index * product_evenness + lone_cells"' > mine.toml""")
    database = duckdb.connect()
    database.execute(shell("cellsweep views out --score mine.toml"))
    [best] = database.sql("SELECT run_id, final FROM scores ORDER BY final DESC, run_id LIMIT 1").fetchall()
    top = json.loads(shell("cellsweep top out --score mine.toml --count 1 --json"))
    alone = json.loads(shell(f"cellsweep export out --run-id {best[0]} | cellsweep run - --score mine.toml --json"))
    assert best == (top["run_id"], top["final"]) == (best[0], alone["final"])


def test_the_page_marks_the_crossings_and_says_why_seeds_differ(shell, browse):
    shell("""cellsweep sweep --preset stocked --size 3 --ticks 16 --swap-rounds 1 --start-stock 0..14 \
        --count 12 --out out
        cellsweep report out --out before.html""")
    page = browse("before.html")
    assert "--count" in text(page, "#crossings .command") and check_commands(page) == 3 + 2 * 12
    shell(text(page, "#seeds .command") + "\ncellsweep sweep out/plan.json --count 200 --extend --out out")
    shell("cellsweep report out --out page.html")
    printed = shell("cellsweep effects out --crossing 50%")
    page = browse("page.html", width=390)
    [line] = texts(page, "#crossings li")
    assert f"  {line}\n" in printed and too_wide(page) == []
    rows = [" ".join(texts(row, "th, td")).split() for row in find(page, "#seeds tr")]
    assert len(rows) == 8 and all(row in [line.split() for line in printed.splitlines()] for row in rows)

    effects = json.loads(shell("cellsweep effects out --crossing 50% --json"))
    [crossing] = effects["crossings"]["parameters"][0]["crossings"]
    [band] = find(page, ".crossing rect")
    points = [float(point.get_attribute("cx")) for point in find(find(page, ".estimates")[0], ".point")]
    left, width = (float(band.get_attribute(name)) for name in ("x", "width"))
    ends = [(x - points[0]) / (points[1] - points[0]) for x in (left, left + width)]
    assert ends == pytest.approx(crossing["interval"], abs=0.01)
