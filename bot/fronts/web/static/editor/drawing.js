// Drawing the draft over its photograph, and marking things on it.

import { cityAt, isDeadly, terrainAt, wayOf } from "./board.js";
import { current } from "./draft.js";
import { distance, project } from "./grid.js";
import { byId, facts, refuse } from "./parts.js";
import { addressOf } from "./photo.js";

/**
 * @typedef {import("./grid.js").Point} Point
 * @typedef {import("./board.js").City} City
 *
 * @typedef {object} Report
 * @property {number} games
 * @property {Record<string, {travelled: number}>} links
 * @property {Record<string, {visited: number, stalls: number}>} cities
 */

/** @type {Record<string, string>} */
const WORDS = {
  ground: "ground",
  zone: "Death Zone",
  rock: "rock",
  sky: "sky",
  route: "Summit route",
  city: "no city",
};
/** @type {Record<string, string>} */
const SIGNS = { base: "⌂", new: "New", step: "Step", summit: "▲" };
const UNPHOTOGRAPHED = new DOMMatrix().scale(40);
const LONG_STALL = 3;

/** What is marked on the map, beyond the draft itself. */
export const marks = {
  /** @type {{text: string, places: string[]}[]} */
  problems: [],
  /** The city, or the hexes of a route or wall, being worked on. @type {string[]} */
  chosen: [],
  /** @type {Report | null} */
  report: null,
};

/** From the print to the map. */
export let projection = UNPHOTOGRAPHED;
let [drawnGrid, drawnPins, drawnPhoto] = [
  /** @type {unknown} */ (null),
  /** @type {unknown} */ (null),
  "",
];

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  if (text) made.textContent = text;
  return made;
}

/** Points of the print, as SVG lists them on the map. @param {Point[]} list */
export function points(list) {
  return list.map((point) => project(projection, point).map((each) => each.toFixed(1))).join(" ");
}

/** How long a hex's side is on the map, near a point of the print. @param {Point} point */
function unitAt([x, y]) {
  const [here, right, below] = [
    [x, y],
    [x + 1, y],
    [x, y + 1],
  ].map((each) => project(projection, each));
  return Math.sqrt(distance(here, right) * distance(here, below));
}

/** @param {Point[]} way @param {string} kind @param {number} width */
function line(way, kind, width) {
  const stroke = (/** @type {string} */ name, /** @type {number} */ size) =>
    shape("polyline", { points: points(way), class: name, "stroke-width": size * unitAt(way[0]) });
  return [stroke("casing", width + 0.08), stroke(kind, width)];
}

/** @param {Point} middle @param {number} lower @param {number} size @param {string} words */
function text([x, y], lower, size, words, kind = "") {
  const [[left, top], height] = [project(projection, [x, y + lower]), size * unitAt([x, y])];
  return shape(
    "text",
    { x: left, y: top, class: kind, "font-size": height, "stroke-width": height / 4 },
    words,
  );
}

/** @param {City} city */
function cityShapes(city) {
  const { board, grid } = current();
  const [middle, corners] = [grid.middle(city.hex), grid.outline(city.hex, 0.72)];
  const wedges = corners.map((corner, index) => {
    const colour = city.colours[Math.floor((index * city.colours.length) / 6)];
    const fill = `rgb(${facts.inks[colour] ?? [225, 230, 238]})`;
    return shape("polygon", {
      points: points([middle, corner, corners[(index + 1) % 6]]),
      fill,
      stroke: fill,
    });
  });
  const rim = {
    class: `rim ${isDeadly(board, city) ? "deadly" : ""}`,
    "stroke-width": unitAt(middle) / 8,
  };
  const colours = city.colours.map((colour) => facts.letters[colour]).join("");
  return [
    ...wedges,
    shape("polygon", { points: points(corners), ...rim }),
    text(middle, -0.22, 0.44, `${SIGNS[city.kind] ?? ""}${city.number ?? ""}`),
    text(middle, 0.24, 0.32, colours),
    text(middle, 0.74, 0.36, city.name),
  ];
}

/** A playtest's links and stalls, which lie beneath the cities. @param {Report} report */
function trafficShapes({ games, links, cities }) {
  const { grid } = current();
  const stalled = Object.entries(cities).map(([hex, { stalls }]) => {
    const [[cx, cy], long] = [
      project(projection, grid.middle(hex)),
      Math.min(stalls / games / LONG_STALL, 1),
    ];
    return shape("circle", { cx, cy, r: (0.6 + long) * unitAt(grid.middle(hex)), class: "stall" });
  });
  const used = Object.entries(links).flatMap(([ends, { travelled }]) => {
    const way = ends.split("-").map((hex) => grid.middle(hex));
    return line(way, travelled ? "link" : "link unused", 0.03 + (0.4 * travelled) / games);
  });
  return [...stalled, ...used];
}

/** @param {Report} report */
function visitShapes({ games, cities }) {
  return Object.entries(cities).map(([hex, { visited }]) => {
    return text(
      current().grid.middle(hex),
      -0.8,
      0.42,
      `${Math.round((100 * visited) / games)}%`,
      "share",
    );
  });
}

/** What a screen reader says of a hex. @param {string} hex */
function describe(hex) {
  const { board } = current();
  const city = cityAt(board, hex);
  const walls = (board.walls ?? [])
    .filter((wall) => wall.includes(hex))
    .flat()
    .filter((each) => each !== hex);
  return [
    hex,
    ...(city
      ? [city.name, facts.kinds[city.kind], ...city.colours]
      : [WORDS[terrainAt(board, hex)]]),
    ...walls.map((other) => `wall to ${other}`),
    ...marks.problems
      .filter(({ places }) => places.includes(hex))
      .map(({ text }) => `problem: ${text}`),
  ].join(", ");
}

async function showPhoto() {
  const { photo } = current();
  const [image, id] = [byId("photo"), photo?.id ?? ""];
  document.body.classList.toggle("has-photo", !!photo);
  if (id === drawnPhoto) return;
  drawnPhoto = id;
  const address = photo && (await addressOf(id));
  if (id !== drawnPhoto) return;
  if (photo && !address) refuse("This browser no longer has the photograph. Choose it again.");
  if (address) image.setAttribute("href", address);
  else image.removeAttribute("href");
  for (const [axis, side] of ["width", "height"].entries())
    image.setAttribute(side, `${photo?.size[axis] ?? 0}`);
}

/** Lay the hexes and their labels out, if the grid has changed or moved. */
function layOut() {
  const { grid, photo } = current();
  const layer = byId("hexes");
  if (grid === drawnGrid && photo?.pins === drawnPins) return;
  if (grid !== drawnGrid) {
    const buttons = grid.cells.map(({ hex }, index) => {
      return shape("polygon", { role: "button", tabindex: index ? -1 : 0, "data-hex": hex });
    });
    layer.replaceChildren(...buttons);
  }
  [drawnGrid, drawnPins] = [grid, photo?.pins];
  projection = (photo && grid.projection(photo.pins)) ?? UNPHOTOGRAPHED;
  grid.cells.forEach(({ hex }, index) => {
    layer.children[index].setAttribute("points", points(grid.outline(hex)));
  });
  // A label keeps clear of whatever a photograph has in the middle of a hex.
  const [lower, size] = photo ? [-0.62, 0.26] : [0, 0.34];
  const labels = grid.cells.map(({ hex, middle }) => text(middle, lower, size, hex));
  byId("labels").replaceChildren(...labels);
}

/**
 * Set an attribute only if it differs, as a large board is slow to draw again.
 * @param {Element} element @param {string} name @param {string} value
 */
function update(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** @param {string[]} hexes @param {string} kind */
function outlines(hexes, kind) {
  const { grid } = current();
  return [...new Set(hexes)]
    .filter((hex) => grid.middles.has(hex))
    .map((hex) => shape("polygon", { points: points(grid.outline(hex)), class: kind }));
}

export function draw() {
  const { board, grid, photo } = current();
  layOut();
  const [polygons, labels] = ["hexes", "labels"].map((layer) => [...byId(layer).children]);
  grid.cells.forEach(({ hex }, index) => {
    update(polygons[index], "class", terrainAt(board, hex));
    update(polygons[index], "aria-label", describe(hex));
    update(labels[index], "class", terrainAt(board, hex));
  });

  const { step } = document.body.dataset;
  const report = step === "finish" && marks.report;
  // The city that is being described is left out, so that the photograph of it can be read.
  const described = photo && step === "cities" && marks.chosen[0];
  const ways = board.routes.map((route) => wayOf(route).map((hex) => grid.middle(hex)));
  byId("pieces").replaceChildren(
    ...ways.flatMap((way) => line(way, "way", 0.22)),
    ...(board.walls ?? []).flatMap((wall) => line(grid.side(wall), "wall", 0.2)),
    ...(report ? trafficShapes(report) : []),
    ...board.cities.filter(({ hex }) => hex !== described).flatMap(cityShapes),
  );
  const flawed = marks.problems.flatMap(({ places }) => places);
  byId("marks").replaceChildren(
    ...(report ? visitShapes(report) : []),
    ...outlines(flawed, "problem"),
    ...outlines(marks.chosen, "chosen"),
  );
  showPhoto();
}
