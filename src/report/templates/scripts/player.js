// Shows the frames that the engine recorded. It knows none of the game's rules.
/* global addressOf, addressWriter, ARROWS, byId, cells, describeCell, drawFrame, drawLayout, frameReader, layoutAfter, moveLinks */
/* global nearestCell, positionInAddress, setUsable, showMovesMade, zoomable */
"use strict";

/**
 * @typedef {object} Replay
 * @property {number} ticks
 * @property {PackedFrame[]} frames
 * @property {PackedFrame[]} wonFrames Those of the run after the solution's last move.
 * @property {number} wonTick In that run.
 * @property {string[]} resources
 * @property {number[]} fees By cell.
 * @property {number[][]} series
 */

const PLOT_WIDTH = 300;

/** @type {Replay} */
const replay = JSON.parse(byId("replay").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const allMoves = moveLinks.length;
const frameAt = frameReader(replay.frames, layoutAfter(0).places);
const wonFrameAt = frameReader(replay.wonFrames, layoutAfter(allMoves).places);
const putInAddress = addressWriter();
const bringIntoView = zoomable(byId("viewport"));
/** A level that is won opens at its win. */
const opening = { moves: 0, tick: Number(document.querySelector("#mark.win")?.getAttribute("data-tick") ?? 1) };

let moves = 0;
let tick = 0;
let layout = layoutAfter(0);
let inspected = 0;
/** While a cell is selected, pointing at others leaves it in the inspector. */
let isSelected = false;
/** @type {number | undefined} */
let animation;

/** Only the start and the won board have a run. */
const isHalfway = () => 0 < moves && moves < allMoves;
const lastTick = () => (isHalfway() ? 0 : (moves === 0 ? replay.frames : replay.wonFrames).length - 1);
const frame = () => (moves === 0 ? frameAt : wonFrameAt)(tick);
const within = (/** @type {number} */ number, /** @type {number} */ most) => Math.max(0, Math.min(most, number));

/** @param {Position} wanted */
function show(wanted) {
  const hasMoved = within(wanted.moves, allMoves) !== moves;
  moves = within(wanted.moves, allMoves);
  tick = within(wanted.tick, lastTick());
  byId("arrow").classList.toggle("done", tick >= replay.wonTick);
  if (hasMoved) showLayout();
  slider.max = String(lastTick());
  slider.value = String(tick);
  byId("tick").textContent = `Tick ${tick}`;
  drawFrame(frame(), layout);
  document.querySelectorAll(".series").forEach((figure, series) => {
    figure.querySelector(".cursor")?.setAttribute("transform", `translate(${(PLOT_WIDTH * tick) / (replay.ticks || 1)})`);
    figure.querySelector(".now")?.replaceChildren(moves === 0 && tick > 0 ? replay.series[series][tick - 1].toLocaleString("en") : "");
  });
  inspect(inspected);
}

/** Puts the cells where the moves have left them, and selects the one that moved last. */
function showLayout() {
  layout = layoutAfter(moves);
  drawLayout(layout);
  showMovesMade(moves);
  document.body.dataset.board = moves === 0 ? "start" : isHalfway() ? "halfway" : "won";
  slider.disabled = isHalfway();
  for (const id of ["back", "step"]) setUsable(id, !isHalfway());
  if (moves === 0) return select(undefined);
  const move = moveLinks[moves - 1];
  const cell = Number(move.dataset.cells);
  select(cell, `${moves}. ${move.textContent}${isHalfway() ? "" : ". This is the won board."}`);
  bringIntoView([cells[cell], byId("arrow")]);
}

/** @param {number} cell */
function inspect(cell) {
  cells[inspected].tabIndex = -1;
  inspected = cell;
  cells[cell].tabIndex = 0;
  byId("frame").setAttribute("transform", cells[cell].getAttribute("transform") ?? "");
  describeCell(cell, isHalfway() ? `After move ${moves}` : `After tick ${tick}`, frame(), layout.names, replay);
}

/**
 * Keeps a cell in the inspector, and ends what a click on the text has singled out.
 * @param {number | undefined} cell Without one, nothing is selected.
 */
function select(cell, words = cell === undefined ? "" : layout.names[cell]) {
  isSelected = cell !== undefined;
  byId("selection").textContent = words;
  setUsable("clear", isSelected);
  byId("frame").classList.toggle("selected", isSelected);
  byId("board").classList.remove("singled-out");
  document.querySelectorAll(".meant").forEach((element) => element.classList.remove("meant"));
  inspect(cell ?? inspected);
}

/** Scrolls as little as it takes to show the inspector and its cell. If they do not both fit, the cell is shown. */
function reveal() {
  for (const id of ["inspector", "frame"]) byId(id).scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {number} cell */
function pick(cell) {
  select(cell);
  reveal();
}

/**
 * Shows the cells or the tick that some words of the text mean. They speak of the start's run.
 * @param {HTMLElement} mention
 */
function showMeant(mention) {
  const meant = (mention.dataset.cells?.match(/\d+/g) ?? []).map(Number);
  const meantTick = Number(mention.dataset.tick ?? (moves === 0 ? tick : opening.tick));
  const undone = moves > 0 ? "Back at the start. " : "";
  goTo({ moves: 0, tick: meantTick }, true);
  byId("viewport").scrollIntoView({ block: "nearest" });
  if (meant.length === 0) return byId("selection").prepend(undone);
  const count = meant.length > 1 ? `${meant.length} cells: ` : "";
  const when = meantTick > lastTick() ? `In tick ${meantTick}, after the replay ends: ` : "";
  select(meant[0], undone + when + count + mention.textContent);
  byId("board").classList.add("singled-out");
  meant.forEach((cell) => cells[cell].classList.add("meant"));
  bringIntoView(meant.map((cell) => cells[cell]));
  reveal();
}

/** @param {number} wanted After the last move, the won board plays up to its win. */
function walkTo(wanted, isJump = false) {
  if (within(wanted, allMoves) === moves) return;
  // Back leads to where the walk began.
  goTo({ moves: wanted, tick: wanted > 0 ? 0 : opening.tick }, isJump || moves === 0);
  if (moves === allMoves) play(replay.wonTick);
}

function pause() {
  window.cancelAnimationFrame(animation ?? 0);
  animation = undefined;
  byId("play").textContent = "Play";
}

/** It goes by the clock, so a board that is slow to draw skips frames and keeps its speed. Halfway, it makes the other moves first. */
function play(until = Infinity) {
  goTo({ moves, tick: tick === lastTick() ? 0 : tick });
  byId("play").textContent = "Pause";
  const from = { moves, tick, time: window.performance.now() };
  const movesLeft = isHalfway() ? allMoves - moves : 0;
  const advance = () => {
    const steps = Math.floor(((window.performance.now() - from.time) * Number(speed.value)) / 1000);
    const wanted = { moves: from.moves + Math.min(steps, movesLeft), tick: within(from.tick + steps - movesLeft, until) };
    if (wanted.moves !== moves || wanted.tick !== tick) {
      show(wanted);
      putInAddress(addressOf({ moves, tick }, allMoves));
    }
    if (!isHalfway() && tick >= Math.min(until, lastTick())) pause();
    else animation = window.requestAnimationFrame(advance);
  };
  advance();
}

/** @param {Position} wanted */
function goTo(wanted, isJump = false) {
  pause();
  show(wanted);
  putInAddress(addressOf({ moves, tick }, allMoves), isJump);
}

/**
 * @param {string} selector
 * @param {(element: HTMLElement, at: number) => void} act
 */
function onClick(selector, act) {
  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector)).forEach((element, at) => {
    element.addEventListener("click", (event) => {
      event.preventDefault();
      act(element, at);
    });
  });
}

onClick("#play", () => (animation === undefined ? play() : pause()));
onClick("#back", () => goTo({ moves, tick: tick - 1 }));
onClick("#step", () => goTo({ moves, tick: tick + 1 }));
onClick("#won-mark", () => goTo({ moves, tick: replay.wonTick }, true));
onClick(".mention", showMeant);
onClick("#previous-move", () => walkTo(moves - 1));
onClick("#next-move", () => walkTo(moves + 1));
onClick("#undo-moves", () => walkTo(0, true));
onClick("#moves a", (_, at) => {
  walkTo(at + 1, true);
  byId("player").scrollIntoView({ block: "nearest" });
});
onClick("#walk", () => {
  walkTo(1, true);
  byId("next-move").focus();
  byId("viewport").scrollIntoView({ block: "nearest" });
});
onClick("#floor, #clear", () => select(undefined));
onClick("#board .cell", (_, cell) => pick(cell));
slider.addEventListener("input", () => goTo({ moves, tick: Number(slider.value) }));
speed.addEventListener("change", () => animation !== undefined && play());
cells.forEach((element, cell) => {
  element.addEventListener("pointerenter", () => isSelected || inspect(cell));
  // A mouse also gives the focus as it starts to drag the board, so only the keyboard's focus selects.
  element.addEventListener("focus", () => element.matches(":focus-visible") && pick(cell));
  element.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    const next = nearestCell(layout, cell, way);
    pick(next);
    cells[next].focus({ preventScroll: true });
  });
});
document.addEventListener("keydown", (event) => event.key === "Escape" && select(undefined));
window.addEventListener("hashchange", () => goTo(positionInAddress(allMoves) ?? (window.location.hash ? { moves, tick } : opening)));
const inAddress = positionInAddress(allMoves);
if (inAddress) goTo(inAddress);
else show(opening);
