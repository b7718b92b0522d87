// Unpacks the frames that the engine recorded. `src/report/scenario/recording.rs` describes their format.
/* exported frameReader, SLOTS */
"use strict";

/**
 * @typedef {[resource: number, role: string, capacity: number]} Slot
 * @typedef {{cells: string, slots: [cell: number, slots: Slot[]][]}} PackedFrame
 * @typedef {{asker: number, giver: number, pays: number, gets: number, amount: number}} Swap
 * @typedef {object} Frame
 * @property {Uint8Array} flags By cell.
 * @property {Slot[][]} slots By cell.
 * @property {Int32Array} stock SLOTS numbers for each cell.
 * @property {Swap[]} swaps
 */

const SLOTS = 4;
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
/** From a cell to its neighbour, by the number of the way. */
const WAYS = [[-1, 0], [1, 0], [0, -1], [0, 1]];

/**
 * Returns a function that gives the next number of the text each time.
 * @param {string} text
 */
function numberReader(text) {
  let at = 0;
  return () => {
    if (text[at] !== "(") return DIGITS.indexOf(text[at++]);
    const start = at + 1;
    at = text.indexOf(")", start) + 1;
    return Number(text.slice(start, at - 1));
  };
}

/**
 * @param {PackedFrame} packed
 * @param {Frame | undefined} before
 * @param {number} cells
 * @param {(cell: number, way: number) => number} neighbour
 * @returns {Frame}
 */
function unpack(packed, before, cells, neighbour) {
  const slots = [...(before?.slots ?? [])];
  packed.slots.forEach(([cell, changed]) => (slots[cell] = changed));
  /** @type {Frame} */
  const frame = { flags: new Uint8Array(cells), slots, stock: new Int32Array(SLOTS * cells), swaps: [] };
  const next = numberReader(packed.cells);
  for (let cell = 0; cell < cells; cell++) {
    const head = next();
    frame.flags[cell] = head % 16;
    for (let at = SLOTS * cell; at < SLOTS * cell + slots[cell].length; at++) {
      const change = next();
      frame.stock[at] = (before?.stock[at] ?? 0) + (change % 2 === 0 ? change / 2 : -(change + 1) / 2);
    }
    for (let left = head >> 4; left > 0; left--) {
      const swap = next();
      const [pays] = slots[cell][(swap >> 2) % 4];
      const [gets] = slots[cell][swap >> 4];
      frame.swaps.push({ asker: cell, giver: neighbour(cell, swap % 4), pays, gets, amount: next() });
    }
  }
  return frame;
}

/**
 * Returns a function that gives a tick's frame. Each frame builds on the one before, and is unpacked when first needed.
 * @param {PackedFrame[]} packed
 * @param {number[][]} places Each cell's x and y.
 */
function frameReader(packed, places) {
  const cellAt = new Map(places.map((place, cell) => [String(place), cell]));
  const neighbours = places.map(([x, y]) => WAYS.map(([right, down]) => cellAt.get(String([x + right, y + down])) ?? 0));
  /** @type {Frame[]} */
  const frames = [];
  return (/** @type {number} */ tick) => {
    while (frames.length <= tick) {
      frames.push(unpack(packed[frames.length], frames.at(-1), places.length, (cell, way) => neighbours[cell][way]));
    }
    return frames[tick];
  };
}
