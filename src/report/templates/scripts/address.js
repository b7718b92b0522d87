// The tick in the page's address: one that ends in #120 stands for tick 120.
/* exported tickInAddress, addressWriter */
"use strict";

/** Browsers ignore or refuse more than 100 changes of the address in ten seconds. Beyond half of that, changes wait. */
const MOST_CHANGES = 50;
const COUNTED_FOR_MS = 10_000;
const WAIT_MS = 250;

function tickInAddress() {
  const digits = /^#(\d+)$/.exec(window.location.hash);
  return digits ? Number(digits[1]) : undefined;
}

/** Returns a function that puts a tick into the address, without adding to the browser's history. */
function addressWriter() {
  /** @type {number[]} */
  let changeTimes = [];
  let wanted = 0;
  let isWaiting = false;
  const write = () => {
    isWaiting = false;
    if (tickInAddress() === wanted) return;
    changeTimes.push(Date.now());
    try {
      window.history.replaceState(null, "", `#${wanted}`);
    } catch {
      // A page that is embedded in another may have no address of its own to change.
    }
  };
  return (/** @type {number} */ tick) => {
    wanted = tick;
    changeTimes = changeTimes.filter((time) => Date.now() - time < COUNTED_FOR_MS);
    if (changeTimes.length < MOST_CHANGES) {
      write();
    } else if (!isWaiting) {
      isWaiting = true;
      window.setTimeout(write, WAIT_MS);
    }
  };
}
