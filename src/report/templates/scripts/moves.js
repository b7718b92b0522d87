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
  const moves = [...byId("moves").querySelectorAll("a")];
  const at = moves.findIndex((other) => other === move);
  moves.slice(0, at).forEach(({ dataset }) => stand(cells[Number(dataset.cells)], [dataset.x, dataset.y]));
  byId("arrow").setAttribute("d", move.dataset.arrow ?? "");
  byId("board").classList.add("moving");
  byId("selection").prepend(`${at + 1}. `);
  // On a phone the list is out of sight by now.
  byId("next-move").hidden = at + 1 === moves.length;
  byId("next-move").onclick = () => moves[at + 1].click();
}

/**
 * Puts the cells back where they stand in the run.
 * @param {SVGGElement[]} cells
 */
function undoMoves(cells) {
  if (!byId("board").classList.contains("moving")) return;
  cells.forEach((cell) => stand(cell, [cell.dataset.x, cell.dataset.y]));
  byId("arrow").setAttribute("d", "");
  byId("next-move").hidden = true;
  byId("board").classList.remove("moving");
}
