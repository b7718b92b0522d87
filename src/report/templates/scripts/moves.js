// The moves of a solution: the layouts that they lead through, and the controls that walk them.
/* global byId, cells, setUsable */
/* exported layoutAfter, moveLinks, showMovesMade */
"use strict";

/** @typedef {{places: number[][], names: string[]}} Layout Each cell's x and y, and its name with its tile. */

const moveLinks = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#moves a"))];
const startNames = cells.map((cell) => cell.getAttribute("aria-label") ?? "");

/**
 * @param {number} moves
 * @returns {Layout}
 */
function layoutAfter(moves) {
  const places = cells.map(({ dataset }) => [Number(dataset.x), Number(dataset.y)]);
  const names = [...startNames];
  for (const { dataset } of moveLinks.slice(0, moves)) {
    places[Number(dataset.cells)] = [Number(dataset.x), Number(dataset.y)];
    names[Number(dataset.cells)] = dataset.name ?? "";
  }
  return { places, names };
}

/** @param {number} moves */
function showMovesMade(moves) {
  const last = moveLinks[moves - 1];
  byId("moves-made").textContent = `${moves} of ${moveLinks.length}`;
  byId("arrow").setAttribute("d", last?.dataset.arrow ?? "");
  setUsable("previous-move", moves > 0);
  setUsable("undo-moves", moves > 0);
  setUsable("next-move", moves < moveLinks.length);
  moveLinks.forEach((link) => link.setAttribute("aria-current", String(link === last)));
  // Only the list scrolls, as the page would take the buttons away from under a finger.
  byId("moves").scrollTop = (last?.offsetTop ?? 0) - byId("moves").clientHeight / 2;
}
