// Pointing at the map: strokes, taps and keys for the tool in hand, and moving over the map.

import { current, preview } from "./draft.js";
import { points, projection } from "./drawing.js";
import { distance, project } from "./grid.js";
import { byId } from "./parts.js";

/**
 * @typedef {import("./grid.js").Point} Point
 *
 * @typedef {object} Stroke What a drag does. Its points are on the map.
 * @property {(at: Point) => void} move
 * @property {() => void} end
 *
 * @typedef {object} Tool
 * @property {(hex: string, hasKeyboard: boolean, at?: Point) => void} choose
 *   By a tap, at a point, or by a key.
 * @property {(at: Point, pin?: number) => Stroke | null} [stroke] With none, a drag moves the map.
 * @property {(pin: number) => void} [choosePin]
 * @property {(pin: number, by: Point) => void} [nudge]
 */

const TAP_SLOP = 6;
const PADDING = 30;
const MOST_ZOOM = 12;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

const map = byId("map");

/** The point of the map that is in the middle of the frame, and the pixels to one of its units. */
let camera = { x: 0, y: 0, scale: 1 };
let fittedScale = 1;
/** @type {Tool} */
let tool = { choose() {} };
/** @type {Map<number, Point>} */
const fingers = new Map();
/** @type {Stroke | null} */
let stroke = null;
let wasDragged = false;

/** @param {Tool} next */
export function takeUp(next) {
  tool = next;
}

/** Where a point of the map is on the print. @param {Point} at */
export function printed(at) {
  return project(projection.inverse(), at);
}

/** @param {Point} at A point of the map. @returns {string | undefined} */
export function hexAt(at) {
  return current().grid.near(printed(at))[0]?.hex;
}

/** @param {Point} pixel @returns {Point} */
function onMap([x, y]) {
  const { left, top, width, height } = map.getBoundingClientRect();
  return [
    camera.x + (x - left - width / 2) / camera.scale,
    camera.y + (y - top - height / 2) / camera.scale,
  ];
}

/** Show the camera's part of the map, with the pins at a finger's size. */
export function show() {
  const [width, height] = [map.clientWidth / camera.scale, map.clientHeight / camera.scale];
  map.setAttribute(
    "viewBox",
    `${camera.x - width / 2} ${camera.y - height / 2} ${width} ${height}`,
  );
  current().photo?.pins.forEach(({ at }, index) => {
    byId("pins").children[index].setAttribute(
      "transform",
      `translate(${at}) scale(${1 / camera.scale})`,
    );
  });
}

/** Show the whole grid and, while the grid is being lined up, the whole photograph. */
export function fit() {
  const { grid, photo } = current();
  const shown = grid.cells
    .flatMap(({ hex }) => grid.outline(hex))
    .map((point) => project(projection, point));
  if (photo && document.body.dataset.step === "grid") shown.push([0, 0], photo.size);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    return [Math.min, Math.max].map((most) => most(...shown.map((point) => point[axis])));
  });
  const [width, height] = [map.clientWidth, map.clientHeight].map((side) =>
    Math.max(side - PADDING, PADDING),
  );
  fittedScale = Math.min(width / (right - left), height / (bottom - top));
  camera = { x: (left + right) / 2, y: (top + bottom) / 2, scale: fittedScale };
  show();
}

/**
 * Zoom about a point of the map, by default the frame's middle.
 * @param {number} factor @param {Point} at
 */
export function zoom(factor, at = [camera.x, camera.y]) {
  const scale = Math.min(Math.max(camera.scale * factor, fittedScale / 2), fittedScale * MOST_ZOOM);
  const [[x, y], kept] = [at, camera.scale / scale];
  camera = { x: x + (camera.x - x) * kept, y: y + (camera.y - y) * kept, scale };
  show();
}

/** @param {Point} from @param {Point} to In pixels. */
function pan([x0, y0], [x1, y1]) {
  camera = {
    ...camera,
    x: camera.x - (x1 - x0) / camera.scale,
    y: camera.y - (y1 - y0) / camera.scale,
  };
  show();
}

/** Put the keyboard on a hex, and bring it into view. @param {string} hex */
export function focusOn(hex) {
  const polygon = /** @type {SVGElement | null} */ (map.querySelector(`[data-hex="${hex}"]`));
  if (!polygon) return;
  polygon.focus({ preventScroll: true });
  const [box, seen] = [polygon.getBoundingClientRect(), map.getBoundingClientRect()];
  const dx = Math.max(seen.left - box.left, 0) + Math.min(seen.right - box.right, 0);
  const dy = Math.max(seen.top - box.top, 0) + Math.min(seen.bottom - box.bottom, 0);
  pan([0, 0], [dx, dy]);
}

/** @param {Event} event */
function pinOf({ target }) {
  const pin = /** @type {Element} */ (target).closest("[data-pin]")?.getAttribute("data-pin");
  return pin ? +pin : undefined;
}

/** Choose the hex or pin that has the focus. @param {Event} event */
function chooseTarget(event) {
  const [{ hex }, pin] = [/** @type {SVGElement} */ (event.target).dataset, pinOf(event)];
  if (hex) tool.choose(hex, true);
  else if (pin !== undefined) tool.choosePin?.(pin);
}

function grip() {
  const [one, other = one] = [...fingers.values()];
  return { at: [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2], span: distance(one, other) };
}

function giveUpStroke() {
  if (stroke) preview(null);
  [stroke, wasDragged] = [null, true];
}

map.addEventListener("pointerdown", (event) => {
  if (event.isPrimary) fingers.clear();
  fingers.set(event.pointerId, [event.x, event.y]);
  // A number that is being typed is finished before a finger chooses another city.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  if (fingers.size > 1 || event.button) return giveUpStroke();
  [stroke, wasDragged] = [tool.stroke?.(onMap([event.x, event.y]), pinOf(event)) ?? null, false];
});

addEventListener("pointermove", (event) => {
  const [last, next] = [fingers.get(event.pointerId), [event.x, event.y]];
  if (!last || !(wasDragged ||= distance(last, next) > TAP_SLOP)) return;
  const before = grip();
  fingers.set(event.pointerId, next);
  if (stroke) return stroke.move(onMap(next));
  const after = grip();
  if (before.span && after.span) zoom(after.span / before.span, onMap(before.at));
  pan(before.at, after.at);
});

addEventListener("pointerup", (event) => {
  if (!fingers.delete(event.pointerId)) return;
  const [at, pin] = [onMap([event.x, event.y]), pinOf(event)];
  const hex = hexAt(at);
  if (wasDragged) stroke?.end();
  else if (pin !== undefined) tool.choosePin?.(pin);
  else if (hex) tool.choose(hex, event.pointerType === "mouse", at);
  stroke = null;
});

addEventListener("pointercancel", (event) => fingers.delete(event.pointerId) && giveUpStroke());
map.addEventListener("contextmenu", (event) => event.preventDefault());

// A screen reader's click has no presses behind it.
map.addEventListener("click", (event) => event.detail || chooseTarget(event));

map.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    // A trackpad's pinch comes as a wheel with Ctrl, in much smaller steps.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    zoom(Math.exp(-Math.min(Math.max(pixels, -200), 200) / 500), onMap([event.x, event.y]));
  },
  { passive: false },
);

/** @param {string} hex @param {number[]} way @param {boolean} isPainting */
function step(hex, [right, down], isPainting) {
  const { grid } = current();
  const [column, row] = grid.cellOf(hex);
  const next = grid.at([column + right, row + down])?.hex ?? hex;
  focusOn(next);
  if (!isPainting) return;
  const [from, to] = [hex, next].map((each) => project(projection, grid.middle(each)));
  const painting = tool.stroke?.(from);
  painting?.move(to);
  painting?.end();
}

map.addEventListener("keydown", (event) => {
  const [{ hex }, pin, way] = [
    /** @type {SVGElement} */ (event.target).dataset,
    pinOf(event),
    ARROWS[event.key],
  ];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (way && pin !== undefined)
    tool.nudge?.(
      pin,
      way.map((each) => (each * (event.shiftKey ? 20 : 2)) / camera.scale),
    );
  else if (way && hex) step(hex, way, event.shiftKey);
  else if (event.key === "Enter" || event.key === " ") chooseTarget(event);
  else if (event.key === "+" || event.key === "-") zoom(event.key === "+" ? 1.4 : 0.7);
  else return;
  event.preventDefault();
});

// On the frame, since a browser would make any SVG group that listens for focus a tab stop.
byId("frame").addEventListener("focusin", (event) => {
  const polygon = /** @type {SVGElement} */ (event.target);
  if (!polygon.dataset.hex) return;
  byId("hexes").querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  polygon.setAttribute("tabindex", "0");
  byId("cursor").setAttribute("points", points(current().grid.outline(polygon.dataset.hex)));
});
