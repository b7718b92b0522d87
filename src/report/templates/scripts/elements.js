// Finding and making elements.
/* exported byId, make */
"use strict";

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
