// Placing and moving cities, and the form that describes one.

import { cityAt, isDeadly, isOnARoute, withCity, withoutCity } from "./board.js";
import { change, current, onChange, preview } from "./draft.js";
import { draw, marks } from "./drawing.js";
import { amended, newCity, usualShade } from "./guesses.js";
import { focusOn, hexAt } from "./input.js";
import { byId, facts, field, refuse, remark } from "./parts.js";

/** @typedef {import("./board.js").City} City */

const form = /** @type {HTMLFormElement} */ (byId("cities"));
const colourBoxes = [...form.querySelectorAll("input")].filter(({ name }) => name === "colours");
/** The kind that was last chosen, as cities are often placed a kind at a time. */
let lastKind = "base";
/**
 * What the chosen city had before it passed through a kind that has no colours.
 * @type {Partial<City>}
 */
let setAside = {};

function chosen() {
  return document.body.dataset.step === "cities"
    ? cityAt(current().board, marks.chosen[0])
    : undefined;
}

/** @type {import("./input.js").Tool} */
export const placing = {
  choose(hex, hasKeyboard) {
    const { board } = current();
    const city = cityAt(board, hex);
    if (!city && isOnARoute(board, hex))
      return refuse(`A Summit route crosses ${hex}. Trace it another way first.`);
    if (!city && board.cities.length >= facts.mostCities) {
      return refuse(`A board can have ${facts.mostCities} cities. Remove one first.`);
    }
    [marks.chosen, setAside] = [[hex], {}];
    remark();
    change({ board: city ? board : withCity(board, newCity(hex, lastKind)) });
    byId("panel").scrollTo(0, 0);
    if (!hasKeyboard) return;
    field("cities", "name").focus();
    field("cities", "name").select();
  },
  stroke(from) {
    const { board } = current();
    const city = cityAt(board, hexAt(from));
    if (!city) return null;
    return {
      move(to) {
        const hex = hexAt(to);
        const isFree = hex && !cityAt(board, hex) && !isOnARoute(board, hex);
        marks.chosen = [isFree ? hex : city.hex];
        preview({
          board: isFree ? withCity(withoutCity(board, city), amended(city, { hex })) : board,
        });
      },
      end: () => change(),
    };
  },
};

export function showCity() {
  const city = chosen();
  [byId("city").hidden, byId("no-city").hidden] = [!city, !!city];
  if (!city) return;
  byId("city-hex").textContent = city.hex;
  const { name, kind, side, cubes, number, feet, shade = usualShade(city) } = city;
  const values = {
    name,
    kind,
    side,
    cubes,
    shade,
    number: number ?? 0,
    feet: feet.toLocaleString("en"),
  };
  for (const [key, value] of Object.entries(values)) field("cities", key).value = `${value}`;
  for (const box of colourBoxes) box.checked = city.colours.includes(box.value);
  field("cities", "death_zone").checked = isDeadly(current().board, city);
  for (const part of form.querySelectorAll("fieldset")) {
    if (part.matches(".if-coloured")) part.hidden = !facts.coloured.includes(kind);
    if (part.matches(".if-numbered")) part.hidden = number === null;
  }
  byId("random-tile").hidden = kind !== "new";
}

/**
 * What a control says of the city, or else why it cannot be read.
 * @param {HTMLInputElement} control @param {City} city @returns {Partial<City> | string}
 */
function read({ name, value, checked, validity }, city) {
  const feet = value.replace(/[,\s]|ft\.?$|feet$|['’]$/gi, "");
  switch (name) {
    case "kind":
      if (facts.coloured.includes(city.kind))
        setAside = { colours: city.colours, number: city.number, shade: city.shade };
      return { ...setAside, kind: (lastKind = value) };
    case "colours":
      return {
        colours: checked ? [...city.colours, value] : city.colours.filter((each) => each !== value),
      };
    case "number":
      return { number: +value || null };
    case "death_zone":
      return { death_zone: checked };
    case "cubes":
      return validity.valid ? { cubes: +value } : "Type a whole number of cubes, from 0 to 96.";
    case "feet":
      return /^-?\d{1,6}$/.test(feet)
        ? { feet: +feet }
        : "Type a height in whole feet, such as 28,839.";
    default:
      return { [name]: value };
  }
}

/** @param {Event} event */
function amend({ target }) {
  const [control, city] = [/** @type {HTMLInputElement} */ (target), chosen()];
  if (!city) return;
  const changes = read(control, city);
  if (typeof changes === "string") refuse(changes);
  else
    change(
      { board: withCity(current().board, amended(city, changes)) },
      "name" in changes ? city.hex : "",
    );
  showCity();
}

function leave() {
  focusOn(marks.chosen[0]);
  marks.chosen = [];
  draw();
  showCity();
}

// A name is kept as it is typed. A number waits until it is whole, as half of one would be wrong.
field("cities", "name").addEventListener("input", amend);
form.addEventListener("change", amend);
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
  /** @type {HTMLElement} */ (box.nextElementSibling).style.setProperty(
    "--swatch",
    `rgb(${facts.inks[box.value]})`,
  );
}
onChange(showCity);
