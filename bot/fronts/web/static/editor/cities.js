// Placing cities, and the form that describes one.

import { campAt, cityAt, isDeadly, terrainAt, withCity, withoutCity } from "./board.js";
import { change, current, onChange } from "./draft.js";
import { draw, marks } from "./drawing.js";
import { focusOn } from "./input.js";
import { byId, facts, field, refuse, remark } from "./parts.js";

/** @typedef {import("./board.js").City} City */

const [BASE_FEET, SUMMIT_FEET] = [16_500, 29_032];
/** @type {Record<string, Record<string, string>>} */
const NAMES = {
  step: { nepal: "Hillary Step", tibet: "Third Step" },
  summit: { nepal: "Sagarmatha", tibet: "Chomolungma" },
};

const form = /** @type {HTMLFormElement} */ (byId("cities"));
const colourBoxes = [...form.querySelectorAll("input")].filter(({ name }) => name === "colours");
/** The kind that was last chosen, as cities are often placed a kind at a time. */
let lastKind = "base";

function chosen() {
  return document.body.dataset.step === "cities" ? cityAt(current().board, marks.chosen[0]) : undefined;
}

/** @param {City} city */
function usualShade(city) {
  return city.side === "nepal" ? "light" : "dark";
}

/** A name for a city that has not been given one. @param {City} city */
function usualName({ hex, kind, side }) {
  const name = NAMES[kind]?.[side];
  const isTaken = current().board.cities.some((city) => city.hex !== hex && city.name === name);
  return name && !isTaken ? name : campAt(hex);
}

/** A height for a city that has not been given one, from how far up the print it is. @param {City} city */
function usualFeet({ hex, kind, death_zone }) {
  if (kind === "summit") return SUMMIT_FEET;
  const { board, grid } = current();
  const depths = grid.cells.map(({ middle }) => middle[1]);
  const share = 1 - grid.middle(hex)[1] / (Math.max(...depths) || 1);
  const line = board.death_zone_above;
  const [low, high] = (death_zone ?? kind === "step") ? [line + 10, SUMMIT_FEET - 100] : [BASE_FEET, line - 100];
  return 10 * Math.round((low + share * (high - low)) / 10);
}

/** Change a city. Whatever has not been set by hand follows. @param {City} old @param {Partial<City>} changes */
function described(old, changes) {
  const city = { ...old, ...changes };
  const { board } = current();
  if (old.name === usualName(old) && !("name" in changes)) city.name = usualName(city);
  if (old.feet === usualFeet(old) && !("feet" in changes)) city.feet = usualFeet(city);
  if (old.cubes === (facts.cubes[old.kind] ?? 0) && !("cubes" in changes)) city.cubes = facts.cubes[city.kind] ?? 0;
  if (!facts.coloured.includes(city.kind)) [city.colours, city.number] = [[], null];
  if (changes.kind === "numbered" && city.number === null) {
    const taken = board.cities.filter(({ side }) => side === city.side).map(({ number }) => number);
    city.number = [1, 2, 3, 4, 5, 6].find((number) => !taken.includes(number)) ?? null;
  }
  if ("shade" in changes && city.shade === usualShade(city)) delete city.shade;
  if (city.number === null) delete city.shade;
  return city;
}

/** @param {string} hex */
function newCity(hex) {
  const { board, grid, shape } = current();
  const column = grid.cells.find((each) => each.hex === hex)?.cell[0] ?? 0;
  const side = 2 * column < shape.across - 1 ? "nepal" : "tibet";
  const zone = terrainAt(board, hex) === "zone" ? { death_zone: true } : {};
  const bare = { hex, name: "", side, feet: 0, kind: "", colours: [], number: null, cubes: 0, ...zone };
  return described({ ...bare, name: usualName(bare), feet: usualFeet(bare) }, { kind: lastKind });
}

/** @type {import("./input.js").Tool} */
export const placing = {
  choose(hex, byKeyboard) {
    const { board } = current();
    if (board.routes.some(({ via }) => via.includes(hex)) && !cityAt(board, hex)) {
      return refuse(`A Summit route crosses ${hex}. Trace it another way first.`);
    }
    if (board.cities.length >= facts.mostCities && !cityAt(board, hex)) {
      return refuse(`A board can have ${facts.mostCities} cities. Remove one first.`);
    }
    marks.chosen = [hex];
    remark();
    change({ board: cityAt(board, hex) ? board : withCity(board, newCity(hex)) });
    showCity(true);
    byId("panel").scrollTo(0, 0);
    if (!byKeyboard) return;
    field("cities", "name").focus();
    field("cities", "name").select();
  },
};

/** Fill in the form. Unless it is afresh, what is being typed is left as it is. */
export function showCity(isAfresh = false) {
  const city = chosen();
  [byId("city").hidden, byId("no-city").hidden] = [!city, !!city];
  if (!city) return;
  byId("city-hex").textContent = city.hex;
  const { name, kind, side, cubes, number, feet, shade = usualShade(city) } = city;
  const values = { name, kind, side, cubes, shade, number: number ?? 0, feet: feet.toLocaleString("en") };
  for (const [key, value] of Object.entries(values)) {
    if (isAfresh || field("cities", key) !== document.activeElement) field("cities", key).value = `${value}`;
  }
  for (const box of colourBoxes) box.checked = city.colours.includes(box.value);
  field("cities", "death_zone").checked = isDeadly(current().board, city);
  for (const part of form.querySelectorAll("fieldset")) {
    if (part.matches(".if-coloured")) part.hidden = !facts.coloured.includes(kind);
    if (part.matches(".if-numbered")) part.hidden = number === null;
  }
}

/** What a control says of the city, or else why it cannot be read. @param {HTMLInputElement} control @param {City} city */
function read({ name, value, checked, validity }, city) {
  const feet = value.replace(/[,\s]|ft\.?$|feet$|['’]$/gi, "");
  switch (name) {
    case "colours":
      return { colours: checked ? [...city.colours, value] : city.colours.filter((each) => each !== value) };
    case "number":
      return { number: +value || null };
    case "death_zone":
      return { death_zone: checked };
    case "cubes":
      return validity.valid ? { cubes: +value } : "Type a whole number of cubes, such as 2.";
    case "feet":
      return /^-?\d{1,6}$/.test(feet) ? { feet: +feet } : "Type a height in whole feet, such as 28,839.";
    default:
      return { [name]: value };
  }
}

function leave() {
  focusOn(marks.chosen[0]);
  marks.chosen = [];
  draw();
  showCity();
}

for (const type of ["input", "change"]) {
  form.addEventListener(type, (event) => {
    const [control, city] = [/** @type {HTMLInputElement} */ (event.target), chosen()];
    const isTyped = !["radio", "checkbox"].includes(control.type);
    if (!city || (type === "input" && !isTyped)) return;
    const changes = read(control, city);
    if (typeof changes === "string") return type === "change" && (refuse(changes), showCity(true));
    if (control.name === "kind") lastKind = control.value;
    change({ board: withCity(current().board, described(city, changes)) }, isTyped ? city.hex + control.name : "");
  });
}

form.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" || (key === "Enter" && target instanceof HTMLInputElement)) leave();
});
byId("city-done").addEventListener("click", leave);
byId("remove-city").addEventListener("click", () => {
  const city = chosen();
  leave();
  if (city) change({ board: withoutCity(current().board, city) });
});
for (const box of colourBoxes) {
  /** @type {HTMLElement} */ (box.nextElementSibling).style.setProperty("--swatch", `rgb(${facts.inks[box.value]})`);
}
onChange(() => showCity());
