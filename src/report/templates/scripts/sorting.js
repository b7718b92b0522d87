// Sorts a table by the column whose heading is clicked. A second click turns the order round.
"use strict";

/** It puts level-2 before level-10. */
const NAME_ORDER = new Intl.Collator("en", { numeric: true });

/**
 * @param {HTMLTableCellElement} first
 * @param {HTMLTableCellElement} second
 * @param {number} direction 1 for ascending, -1 for descending.
 */
function compareCells({ dataset: first }, { dataset: second }, direction) {
  if (first.name !== undefined) return direction * NAME_ORDER.compare(first.name, second.name ?? "");
  // A cell without a value comes last, either way.
  if (first.key === undefined || second.key === undefined) return Number(!first.key) - Number(!second.key);
  return direction * (Number(first.key) - Number(second.key));
}

/** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll(".sortable")).forEach((table) => {
  const headings = [...table.rows[0].cells];
  const body = table.tBodies[0];
  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
      body.append(...[...body.rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], direction)));
    });
  });
});
