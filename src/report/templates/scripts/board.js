// The board's picture: where its cells stand, and their states in a tick.
/* global byId, FLAGS */
/* exported cells, drawFrame, drawLayout, nearestCell */
"use strict";

const cells = [.../** @type {NodeListOf<SVGGElement>} */ (byId("board").querySelectorAll(".cell"))];
/** By cell, the flags that its classes show. */
const drawnFlags = new Uint8Array(cells.length);

/** @param {Layout} layout */
function drawLayout({ places, names }) {
  cells.forEach((element, cell) => {
    element.setAttribute("transform", `translate(${places[cell].map((tiles) => 10 * tiles).join(" ")})`);
    element.setAttribute("aria-label", names[cell]);
  });
}

/**
 * @param {Frame} frame
 * @param {Layout} layout
 */
function drawFrame({ flags, swaps }, { places }) {
  cells.forEach((element, cell) => {
    if (flags[cell] !== drawnFlags[cell]) FLAGS.forEach(([name], bit) => element.classList.toggle(name, ((flags[cell] >> bit) & 1) === 1));
  });
  drawnFlags.set(flags);
  const middle = (/** @type {number} */ cell) => `${10 * places[cell][0] + 5} ${10 * places[cell][1] + 5}`;
  byId("swaps").setAttribute("d", swaps.map(({ asker, giver }) => `M${middle(asker)}L${middle(giver)}`).join(""));
}

/**
 * The nearest cell that lies that way, preferring the same row or column. If there is none, the cell itself.
 * @param {Layout} layout
 * @param {number} from
 * @param {[number, number]} way
 */
function nearestCell({ places }, from, [right, down]) {
  let nearest = from;
  let shortest = Infinity;
  places.forEach(([x, y], cell) => {
    const [across, along] = [x - places[from][0], y - places[from][1]];
    const ahead = across * right + along * down;
    const distance = ahead + 3 * Math.abs(across * down + along * right);
    if (ahead > 0 && distance < shortest) [nearest, shortest] = [cell, distance];
  });
  return nearest;
}
