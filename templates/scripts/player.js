// Shows the frames that the engine recorded. It knows none of the game's rules.
/* global addressWriter, byId, frameReader, make, SLOTS, tickInAddress, zoomable */
"use strict";

/** @typedef {{ticks: number, frames: PackedFrame[], resources: string[], series: number[][]}} Replay */

/** By the bits of a cell's flags: its class, and its meaning. */
const FLAGS = [
  ["glows", "glows"],
  ["reacted", "reacted"],
  ["straining", "gained strain in this tick"],
  ["strained", "is strained"],
];
const PLOT_WIDTH = 300;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Replay} */
const replay = JSON.parse(byId("replay").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const cells = [.../** @type {NodeListOf<SVGGElement>} */ (byId("board").querySelectorAll(".cell"))];
const places = cells.map((cell) => [Number(cell.dataset.x), Number(cell.dataset.y)]);
const frameAt = frameReader(replay.frames, places);
const putInAddress = addressWriter();
zoomable(byId("viewport"));
const lastTick = replay.frames.length - 1;

let tick = 0;
let inspected = 0;
/** @type {number | undefined} */
let timer;

/** @param {number} cell */
function nameOf(cell) {
  return cells[cell].getAttribute("aria-label") ?? "";
}

/**
 * @param {number} cell
 * @param {number} bit
 */
function hasFlag(cell, bit) {
  return ((frameAt(tick).flags[cell] >> bit) & 1) === 1;
}

/** @param {number} wanted */
function show(wanted) {
  tick = Math.max(0, Math.min(lastTick, wanted));
  slider.value = String(tick);
  byId("tick").textContent = `Tick ${tick}`;
  cells.forEach((element, cell) => FLAGS.forEach(([name], bit) => element.classList.toggle(name, hasFlag(cell, bit))));
  const middle = (/** @type {number} */ cell) => places[cell].map((place) => 10 * place + 5).join(" ");
  const lines = frameAt(tick).swaps.map(({ asker, giver }) => `M${middle(asker)}L${middle(giver)}`);
  byId("swaps").setAttribute("d", lines.join(""));
  document.querySelectorAll(".series").forEach((figure, series) => {
    figure.querySelector(".cursor")?.setAttribute("transform", `translate(${(PLOT_WIDTH * tick) / (replay.ticks || 1)})`);
    figure.querySelector(".now")?.replaceChildren(tick > 0 ? replay.series[series][tick - 1].toLocaleString("en") : "");
  });
  inspect(inspected);
}

/** @param {number} cell */
function inspect(cell) {
  cells[inspected].classList.remove("inspected");
  inspected = cell;
  cells[cell].classList.add("inspected");
  const { slots, stock, swaps } = frameAt(tick);
  const states = FLAGS.filter((_, bit) => hasFlag(cell, bit)).map(([, meaning]) => meaning);
  const rows = slots[cell].map(([resource, role, capacity], slot) =>
    make("tr", make("th", replay.resources[resource]), make("td", role), make("td", `${stock[SLOTS * cell + slot]} of ${capacity}`)),
  );
  const ownSwaps = swaps.filter(({ asker, giver }) => asker === cell || giver === cell);
  const lines = ownSwaps.map(({ asker, giver, pays, gets, amount }) => {
    const [other, sent, got] = asker === cell ? [giver, pays, gets] : [asker, gets, pays];
    return make("li", `Swapped ${amount} ${replay.resources[sent]} for ${replay.resources[got]} with ${nameOf(other)}`);
  });
  byId("cell-name").textContent = nameOf(cell);
  byId("cell-state").textContent = `After tick ${tick}: ${states.join(", ") || "dark"}`;
  byId("cell-slots").replaceChildren(...rows);
  byId("cell-swaps").replaceChildren(...lines);
}

function pause() {
  window.clearInterval(timer);
  timer = undefined;
  byId("play").textContent = "Play";
}

function play() {
  pause();
  if (tick === lastTick) show(0);
  byId("play").textContent = "Pause";
  timer = window.setInterval(() => {
    show(tick + 1);
    putInAddress(tick);
    if (tick === lastTick) pause();
  }, 1000 / Number(speed.value));
}

/** @param {number} wanted */
function goTo(wanted) {
  pause();
  show(wanted);
  putInAddress(tick);
}

/**
 * Moves the focus to the nearest cell that lies that way, preferring the same row or column.
 * @param {number} from
 * @param {[number, number]} way
 */
function moveFocus(from, [right, down]) {
  let [nearest, shortest] = [from, Infinity];
  places.forEach(([x, y], cell) => {
    const [across, along] = [x - places[from][0], y - places[from][1]];
    const ahead = across * right + along * down;
    const distance = ahead + 3 * Math.abs(across * down + along * right);
    if (ahead > 0 && distance < shortest) [nearest, shortest] = [cell, distance];
  });
  cells[from].tabIndex = -1;
  cells[nearest].tabIndex = 0;
  cells[nearest].focus();
}

byId("play").addEventListener("click", () => (timer === undefined ? play() : pause()));
byId("back").addEventListener("click", () => goTo(tick - 1));
byId("step").addEventListener("click", () => goTo(tick + 1));
slider.addEventListener("input", () => goTo(Number(slider.value)));
speed.addEventListener("change", () => timer !== undefined && play());
cells.forEach((element, cell) => {
  element.addEventListener("pointerenter", () => inspect(cell));
  element.addEventListener("focus", () => inspect(cell));
  element.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    moveFocus(cell, way);
  });
});
window.addEventListener("hashchange", () => goTo(tickInAddress() ?? tick));
show(tickInAddress() ?? 1);
