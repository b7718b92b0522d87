// The panel that shows one cell's slots and swaps.
/* global byId, make, SLOTS */
/* exported describeCell, FLAGS */
"use strict";

/** By the bits of a cell's flags: its class, and its meaning. */
const FLAGS = [
  ["glows", "glows"],
  ["reacted", "reacted"],
  ["straining", "gained strain in this tick"],
  ["strained", "is strained"],
];

/**
 * @param {number} cell
 * @param {string} when
 * @param {Frame} frame
 * @param {string[]} names The cells'.
 * @param {Replay} replay
 */
function describeCell(cell, when, frame, names, { resources, fees }) {
  const states = FLAGS.filter((_, bit) => (frame.flags[cell] >> bit) & 1).map(([, meaning]) => meaning);
  const rows = frame.slots[cell].map(([resource, role, capacity], slot) => {
    const stock = `${frame.stock[SLOTS * cell + slot]} of ${capacity}`;
    return make("tr", make("th", resources[resource]), make("td", role), make("td", stock));
  });
  const ownSwaps = frame.swaps.filter(({ asker, giver }) => asker === cell || giver === cell);
  const lines = ownSwaps.map(({ asker, giver, pays, gets, amount }) => {
    const [other, sent, got] = asker === cell ? [giver, pays, gets] : [asker, gets, pays];
    const ownFee = fees[cell] > 0 ? ` (${amount - fees[cell]} after its fee)` : "";
    const otherFee = fees[other] > 0 ? `, whose fee took ${fees[other]}` : "";
    return make("li", `Swapped ${amount} ${resources[sent]}${ownFee} for ${amount - fees[other]} ${resources[got]} with ${names[other]}${otherFee}`);
  });
  const fee = fees[cell] > 0 ? `. Its fee takes ${fees[cell]} from all that it sends` : "";
  byId("cell-name").textContent = names[cell];
  byId("cell-state").textContent = `${when}: ${states.join(", ") || "dark"}${fee}`;
  byId("cell-slots").replaceChildren(...rows);
  byId("cell-swaps").replaceChildren(...lines);
}
