// Makes each long row of links or buttons a single stop for Tab. The arrow keys move within it.
/* global ARROWS */
"use strict";

/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".one-stop")).forEach((group) => {
  const items = [.../** @type {NodeListOf<HTMLElement>} */ (group.querySelectorAll("a, button"))];
  let current = 0;
  items.forEach((item, at) => {
    item.tabIndex = at === current ? 0 : -1;
    item.addEventListener("focus", () => {
      items[current].tabIndex = -1;
      item.tabIndex = 0;
      current = at;
    });
  });
  if (items.length === 0) return;
  group.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    const [right, down] = way;
    const columnOf = (/** @type {Element} */ item) => item.closest("td")?.cellIndex;
    const ahead = right + down > 0 ? items.slice(current + 1) : items.slice(0, current).reverse();
    ahead.find((item) => right !== 0 || columnOf(item) === columnOf(items[current]))?.focus();
  });
});
