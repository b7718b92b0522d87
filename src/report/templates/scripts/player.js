// Shows the frames that the engine recorded. It knows none of the game's rules.
/* global addressWriter, byId, describeCell, FLAGS, frameReader, hasFlag, showMove, tickInAddress, undoMoves, zoomable */
"use strict";

/** @typedef {{ticks: number, frames: PackedFrame[], resources: string[], series: number[][]}} Replay */

const PLOT_WIDTH = 300;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Replay} */
const replay = JSON.parse(byId("replay").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const cells = [.../** @type {NodeListOf<SVGGElement>} */ (byId("board").querySelectorAll(".cell"))];
const places = cells.map((cell) => [Number(cell.dataset.x), Number(cell.dataset.y)]);
const names = { cells: cells.map((cell) => cell.getAttribute("aria-label") ?? ""), resources: replay.resources };
const frameAt = frameReader(replay.frames, places);
const putInAddress = addressWriter();
const bringIntoView = zoomable(byId("viewport"));
const lastTick = replay.frames.length - 1;

let tick = 0;
let inspected = 0;
/** While a cell is selected, pointing at others leaves it in the inspector. */
let isSelected = false;
/** @type {number | undefined} */
let timer;

/** @param {number} wanted */
function show(wanted) {
  tick = Math.max(0, Math.min(lastTick, wanted));
  const frame = frameAt(tick);
  if (byId("board").classList.contains("moving")) select(inspected);
  slider.value = String(tick);
  byId("tick").textContent = `Tick ${tick}`;
  cells.forEach((element, cell) => FLAGS.forEach(([name], bit) => element.classList.toggle(name, hasFlag(frame, cell, bit))));
  const middle = (/** @type {number} */ cell) => places[cell].map((place) => 10 * place + 5).join(" ");
  byId("swaps").setAttribute("d", frame.swaps.map(({ asker, giver }) => `M${middle(asker)}L${middle(giver)}`).join(""));
  document.querySelectorAll(".series").forEach((figure, series) => {
    figure.querySelector(".cursor")?.setAttribute("transform", `translate(${(PLOT_WIDTH * tick) / (replay.ticks || 1)})`);
    figure.querySelector(".now")?.replaceChildren(tick > 0 ? replay.series[series][tick - 1].toLocaleString("en") : "");
  });
  inspect(inspected);
}

/** @param {number} cell */
function inspect(cell) {
  cells[inspected].classList.remove("inspected");
  cells[inspected].tabIndex = -1;
  inspected = cell;
  cells[cell].classList.add("inspected");
  cells[cell].tabIndex = 0;
  describeCell(cell, tick, frameAt(tick), names);
}

/**
 * Keeps a cell in the inspector, and ends what a click on the text has singled out.
 * @param {number | undefined} cell Without one, nothing is selected.
 */
function select(cell) {
  isSelected = cell !== undefined;
  byId("selection").textContent = cell === undefined ? "" : names.cells[cell];
  byId("clear").hidden = !isSelected;
  byId("board").classList.remove("singled-out");
  undoMoves(cells);
  cells.forEach((element) => element.classList.remove("meant"));
  inspect(cell ?? inspected);
}

/**
 * Shows the cells, the tick or the move that some words of the text mean.
 * @param {HTMLElement} mention
 */
function showMeant(mention) {
  const meant = (mention.dataset.cells?.match(/\d+/g) ?? []).map(Number);
  const meantTick = mention.dataset.tick;
  const isMove = "arrow" in mention.dataset;
  pause();
  if (meantTick !== undefined) goTo(Number(meantTick));
  byId("player").scrollIntoView({ block: "nearest" });
  if (meant.length === 0) return;
  select(meant[0]);
  const count = meant.length > 1 ? `${meant.length} cells: ` : "";
  const when = Number(meantTick) > lastTick ? `In tick ${meantTick}, after the replay ends: ` : "";
  byId("selection").textContent = when + count + mention.textContent;
  byId("board").classList.add("singled-out");
  meant.forEach((cell) => cells[cell].classList.add("meant"));
  if (isMove) showMove(mention, cells);
  bringIntoView([...meant.map((cell) => cells[cell]), ...(isMove ? [byId("arrow")] : [])]);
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
 * The nearest cell that lies that way, preferring the same row or column. If there is none, the cell itself.
 * @param {number} from
 * @param {[number, number]} way
 */
function nearestCell(from, [right, down]) {
  let nearest = from;
  let shortest = Infinity;
  places.forEach(([x, y], cell) => {
    const [across, along] = [x - places[from][0], y - places[from][1]];
    const ahead = across * right + along * down;
    const distance = ahead + 3 * Math.abs(across * down + along * right);
    if (ahead > 0 && distance < shortest) [nearest, shortest] = [cell, distance];
  });
  return nearest;
}

byId("play").addEventListener("click", () => (timer === undefined ? play() : pause()));
byId("back").addEventListener("click", () => goTo(tick - 1));
byId("step").addEventListener("click", () => goTo(tick + 1));
slider.addEventListener("input", () => goTo(Number(slider.value)));
speed.addEventListener("change", () => timer !== undefined && play());
cells.forEach((element, cell) => {
  element.addEventListener("pointerenter", () => isSelected || inspect(cell));
  element.addEventListener("click", () => select(cell));
  // A mouse also gives the focus as it starts to drag the board, so only the keyboard's focus selects.
  element.addEventListener("focus", () => element.matches(":focus-visible") && select(cell));
  element.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    const next = nearestCell(cell, way);
    select(next);
    cells[next].focus();
  });
});
/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".mention")).forEach((mention) => {
  mention.addEventListener("click", (event) => {
    event.preventDefault();
    showMeant(mention);
  });
});
byId("floor").addEventListener("click", () => select(undefined));
byId("clear").addEventListener("click", () => select(undefined));
document.addEventListener("keydown", (event) => event.key === "Escape" && select(undefined));
window.addEventListener("hashchange", () => goTo(tickInAddress() ?? tick));
// A level that is won opens at its win.
show(tickInAddress() ?? Number(document.querySelector("#mark.win")?.getAttribute("data-tick") ?? 1));
if (tickInAddress() !== undefined) putInAddress(tick);
