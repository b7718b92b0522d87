// Shows a move of a solution on the board: the cells as the earlier moves have left them, and an arrow.
/* global byId */
/* exported showMove, undoMoves */
"use strict";

/**
 * @param {SVGGElement} cell
 * @param {(string | undefined)[]} place Its x and y.
 */
function stand(cell, place) {
  cell.setAttribute("transform", `translate(${place.map((tiles) => 10 * Number(tiles)).join(" ")})`);
}

/**
 * @param {HTMLElement} move An entry of the list of moves.
 * @param {SVGGElement[]} cells
 */
function showMove(move, cells) {
  for (const earlier of byId("moves").querySelectorAll("a")) {
    if (earlier === move) break;
    stand(cells[Number(earlier.dataset.cells)], [earlier.dataset.x, earlier.dataset.y]);
  }
  byId("arrow").setAttribute("d", move.dataset.arrow ?? "");
  byId("board").classList.add("moving");
}

/**
 * Puts the cells back where they stand in the run.
 * @param {SVGGElement[]} cells
 */
function undoMoves(cells) {
  if (!byId("board").classList.contains("moving")) return;
  cells.forEach((cell) => stand(cell, [cell.dataset.x, cell.dataset.y]));
  byId("arrow").setAttribute("d", "");
  byId("board").classList.remove("moving");
}
