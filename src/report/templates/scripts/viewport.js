// Zooming and panning the board. It lies in a box that scrolls, so touch, wheels and scroll bars pan it by themselves.
/* global byId */
/* exported zoomable */
"use strict";

/** The side of a tile, in the board's own units. */
const TILE = 10;
/** Sides of a tile, in pixels. A board whose tiles would be too small to read if it were fitted starts enlarged. */
const TOO_SMALL = 14;
const READABLE = 26;
const LARGEST = 80;
/** Browsers cannot lay out much more. */
const MAX_PIXELS = 10_000_000;
const ZOOM_STEP = 1.5;
/** The pointer has to move so many pixels before a click becomes a drag. */
const DRAG_FROM = 5;

/**
 * Lets a mouse pan the box by dragging. The click that ends a drag reaches no cell.
 * @param {HTMLElement} box
 */
function panByDragging(box) {
  /** @type {{x: number, y: number, left: number, top: number} | undefined} */
  let start;
  let isDragging = false;
  box.addEventListener("pointerdown", (event) => {
    const isOnScrollBar = event.target === box;
    isDragging = false;
    if (event.pointerType !== "mouse" || event.button !== 0 || isOnScrollBar) return;
    start = { x: event.clientX, y: event.clientY, left: box.scrollLeft, top: box.scrollTop };
  });
  window.addEventListener("pointermove", (event) => {
    if (!start) return;
    const right = event.clientX - start.x;
    const down = event.clientY - start.y;
    isDragging ||= Math.hypot(right, down) >= DRAG_FROM;
    if (isDragging) box.scrollTo(start.left - right, start.top - down);
  });
  for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, () => (start = undefined));
  box.addEventListener("click", (event) => isDragging && event.stopPropagation(), { capture: true });
}

/**
 * Zooms for two fingers, and for the wheel with Ctrl, which is also what a touchpad's pinch sends.
 * @param {HTMLElement} box
 * @param {(factor: number, x: number, y: number) => void} zoomAt
 */
function zoomByGestures(box, zoomAt) {
  let span = 0;
  const pinch = (/** @type {TouchEvent} */ event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const { 0: first, 1: second } = event.touches;
    const before = span;
    span = Math.max(1, Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY));
    if (event.type === "touchstart") return;
    zoomAt(span / before, (first.clientX + second.clientX) / 2, (first.clientY + second.clientY) / 2);
  };
  const turn = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomAt(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 50)), event.clientX, event.clientY);
  };
  box.addEventListener("touchstart", pinch, { passive: false });
  box.addEventListener("touchmove", pinch, { passive: false });
  box.addEventListener("wheel", turn, { passive: false });
}

/**
 * Makes the board zoom and pan. Returns a function that brings some of its elements into view.
 * @param {HTMLElement} box
 */
function zoomable(box) {
  const board = /** @type {SVGSVGElement} */ (box.firstElementChild);
  const [across, down] = [board.viewBox.baseVal.width, board.viewBox.baseVal.height].map((units) => units / TILE);
  const largest = Math.min(LARGEST, MAX_PIXELS / Math.max(across, down));
  const fitting = () => {
    const tallest = parseFloat(window.getComputedStyle(box).maxHeight);
    // A page in a hidden frame has no room at all.
    const [width, height] = [box.offsetWidth, tallest].map((room) => Math.max(1, room - 1));
    return Math.min(largest, width / across, height / down);
  };
  let tileSide = 0;
  let isFitted = false;

  const keepRulersInView = () => {
    byId("columns").setAttribute("transform", `translate(0 ${(TILE * box.scrollTop) / tileSide})`);
    byId("rows").setAttribute("transform", `translate(${(TILE * box.scrollLeft) / tileSide} 0)`);
  };
  const resize = (/** @type {number} */ wanted) => {
    isFitted = wanted <= fitting();
    tileSide = Math.max(fitting(), Math.min(largest, wanted));
    board.style.width = `${across * tileSide}px`;
    board.style.height = `${down * tileSide}px`;
    box.classList.toggle("enlarged", !isFitted);
    // A cell that is scrolled to must not lie under a ruler.
    box.style.scrollPadding = `${tileSide}px`;
    keepRulersInView();
  };
  /** @type {(factor: number, x: number, y: number) => void} What is at that point of the window stays there. */
  const zoomAt = (factor, x, y) => {
    const before = board.getBoundingClientRect();
    resize(tileSide * factor);
    const after = board.getBoundingClientRect();
    const growth = after.width / before.width;
    box.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  };
  const zoomAtTheMiddle = (/** @type {number} */ factor) => {
    const { left, top, width, height } = box.getBoundingClientRect();
    zoomAt(factor, left + width / 2, top + height / 2);
  };

  byId("zoom-in").addEventListener("click", () => zoomAtTheMiddle(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoomAtTheMiddle(1 / ZOOM_STEP));
  byId("fit").addEventListener("click", () => resize(0));
  box.addEventListener("scroll", keepRulersInView);
  window.addEventListener("resize", () => resize(isFitted ? 0 : tileSide));
  panByDragging(box);
  zoomByGestures(box, zoomAt);
  resize(fitting() < TOO_SMALL ? READABLE : 0);

  return (/** @type {Element[]} */ elements) => {
    const edges = elements.map((element) => element.getBoundingClientRect());
    const frame = box.getBoundingClientRect();
    // Where they do not all fit, the middle of them could be an empty place, so the first is shown.
    const middle = (/** @type {"x" | "y"} */ start, /** @type {"width" | "height"} */ length) => {
      const low = Math.min(...edges.map((edge) => edge[start]));
      const high = Math.max(...edges.map((edge) => edge[start] + edge[length]));
      const wanted = high - low <= frame[length] ? (low + high) / 2 : edges[0][start] + edges[0][length] / 2;
      return wanted - (frame[start] + frame[length] / 2);
    };
    if (edges.length > 0) box.scrollBy(middle("x", "width"), middle("y", "height"));
  };
}
