// Marks each table that is too wide for the screen, so that it can say that it scrolls.
"use strict";

/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".scroll")).forEach((box) => {
  const mark = () => {
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("too-wide", hidden > 0);
    box.classList.toggle("goes-on", hidden - box.scrollLeft > 1);
    box.tabIndex = hidden > 0 ? 0 : -1;
  };
  box.addEventListener("scroll", mark);
  new window.ResizeObserver(() => window.requestAnimationFrame(mark)).observe(box);
  mark();
});
