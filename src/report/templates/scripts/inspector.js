// The panel that shows one cell's slots and swaps.
/* global byId, make, SLOTS */
/* exported describeCell, FLAGS, hasFlag */
"use strict";

/** By the bits of a cell's flags: its class, and its meaning. */
const FLAGS = [
  ["glows", "glows"],
  ["reacted", "reacted"],
  ["straining", "gained strain in this tick"],
  ["strained", "is strained"],
];

/**
 * @param {Frame} frame
 * @param {number} cell
 * @param {number} bit
 */
function hasFlag(frame, cell, bit) {
  return ((frame.flags[cell] >> bit) & 1) === 1;
}

/**
 * @param {number} cell
 * @param {number} tick
 * @param {Frame} frame That tick's.
 * @param {{cells: string[], resources: string[]}} names
 */
function describeCell(cell, tick, frame, names) {
  const states = FLAGS.filter((_, bit) => hasFlag(frame, cell, bit)).map(([, meaning]) => meaning);
  const rows = frame.slots[cell].map(([resource, role, capacity], slot) => {
    const stock = `${frame.stock[SLOTS * cell + slot]} of ${capacity}`;
    return make("tr", make("th", names.resources[resource]), make("td", role), make("td", stock));
  });
  const ownSwaps = frame.swaps.filter(({ asker, giver }) => asker === cell || giver === cell);
  const lines = ownSwaps.map(({ asker, giver, pays, gets, amount }) => {
    const [other, sent, got] = asker === cell ? [giver, pays, gets] : [asker, gets, pays];
    return make("li", `Swapped ${amount} ${names.resources[sent]} for ${names.resources[got]} with ${names.cells[other]}`);
  });
  byId("cell-name").textContent = names.cells[cell];
  byId("cell-state").textContent = `After tick ${tick}: ${states.join(", ") || "dark"}`;
  byId("cell-slots").replaceChildren(...rows);
  byId("cell-swaps").replaceChildren(...lines);
}
