// What the page's address says of the board: #120 is tick 120, #move-3 the third move of the solution, and #won-120 a tick after the last.
/* exported addressOf, positionInAddress, addressWriter */
"use strict";

/** @typedef {{moves: number, tick: number}} Position So many moves of the solution are made, and the run is at that tick. */

/** Browsers ignore or refuse more than 100 changes of the address in ten seconds. Beyond half of that, changes wait. */
const MAX_CHANGES = 50;
const COUNTED_FOR_MS = 10_000;
const WAIT_MS = 250;

/**
 * @param {Position} position
 * @param {number} allMoves
 */
function addressOf({ moves, tick }, allMoves) {
  if (moves === 0) return `#${tick}`;
  return moves === allMoves ? `#won-${tick}` : `#move-${moves}`;
}

/**
 * @param {number} allMoves
 * @returns {Position | undefined}
 */
function positionInAddress(allMoves) {
  const [, kind, digits] = /^#(|move-|won-)(\d+)$/.exec(window.location.hash) ?? [];
  if (digits === undefined) return undefined;
  return kind === "move-" ? { moves: Number(digits), tick: 0 } : { moves: kind ? allMoves : 0, tick: Number(digits) };
}

/** Returns a function that writes the address. Only a jump adds to the browser's history, so that Back undoes it. */
function addressWriter() {
  /** @type {number[]} */
  let changeTimes = [];
  let wanted = "";
  let isWaiting = false;
  const write = (/** @type {"replaceState" | "pushState"} */ how) => {
    if (wanted === "" || wanted === window.location.hash) return;
    changeTimes.push(Date.now());
    try {
      window.history[how](null, "", wanted);
    } catch {
      // A page that is embedded in another may have no address of its own to change.
    }
  };
  const catchUp = () => {
    if (isWaiting) write("replaceState");
    isWaiting = false;
  };
  return (/** @type {string} */ address, isJump = false) => {
    if (isJump) catchUp();
    wanted = address;
    changeTimes = changeTimes.filter((time) => Date.now() - time < COUNTED_FOR_MS);
    if (isJump || changeTimes.length < MAX_CHANGES) {
      write(isJump ? "pushState" : "replaceState");
    } else if (!isWaiting) {
      isWaiting = true;
      window.setTimeout(catchUp, WAIT_MS);
    }
  };
}
