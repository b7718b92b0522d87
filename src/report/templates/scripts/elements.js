// Finding and making elements.
/* exported ARROWS, byId, make, setUsable */
"use strict";

/** @type {Record<string, [right: number, down: number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} id */
function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page lacks ${id}`);
  return element;
}

/**
 * @param {string} tag
 * @param {...(string | Node)} children Strings become text, never markup.
 */
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * Greys a button out, or in again. If it were disabled or hidden, it would lose the keyboard's focus.
 * @param {string} id
 * @param {boolean} isUsable
 */
function setUsable(id, isUsable) {
  byId(id).setAttribute("aria-disabled", String(!isUsable));
}
