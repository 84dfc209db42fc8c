// What is guessed about a city until it is set: its side, name, height and cubes.

import { campAt, terrainAt } from "./board.js";
import { current } from "./draft.js";
import { facts } from "./parts.js";

/** @typedef {import("./board.js").City} City */

const [BASE_FEET, SUMMIT_FEET] = [16_500, 29_032];
/** @type {Record<string, Record<string, string>>} */
const NAMES = {
  step: { nepal: "Hillary Step", tibet: "Third Step" },
  summit: { nepal: "Sagarmatha", tibet: "Chomolungma" },
};

/** @param {City} city */
function guessedName({ hex, kind, side }) {
  const name = NAMES[kind]?.[side];
  const isTaken = current().board.cities.some((city) => city.hex !== hex && city.name === name);
  return name && !isTaken ? name : campAt(hex);
}

/**
 * A height from how far up the print a city is, on its own side of the Death Zone's line.
 * @param {City} city
 */
function guessedFeet({ hex, kind, death_zone }) {
  if (kind === "summit") return SUMMIT_FEET;
  const { board, grid } = current();
  const bottom = Math.max(...grid.cells.map(({ middle }) => middle[1]));
  const share = 1 - grid.middle(hex)[1] / (bottom || 1);
  const line = board.death_zone_above;
  const [low, high] =
    (death_zone ?? kind === "step") ? [line + 10, SUMMIT_FEET - 100] : [BASE_FEET, line - 100];
  return 10 * Math.round((low + share * (high - low)) / 10);
}

/** @param {City} city */
function guesses(city) {
  return { name: guessedName(city), feet: guessedFeet(city), cubes: facts.cubes[city.kind] ?? 0 };
}

/** @param {City} city */
export function usualShade(city) {
  return city.side === "nepal" ? "light" : "dark";
}

/** @param {string} hex @param {string} kind @returns {City} */
export function newCity(hex, kind) {
  const { board, grid, shape } = current();
  const side = 2 * grid.cellOf(hex)[0] < shape.across - 1 ? "nepal" : "tibet";
  const zone = terrainAt(board, hex) === "zone" ? { death_zone: true } : {};
  const city = { hex, name: "", side, feet: 0, kind, colours: [], number: null, cubes: 0, ...zone };
  return { ...city, ...guesses(city) };
}

/**
 * Change a city. Whatever is still as it was guessed is guessed again, and anything that its kind
 * cannot have is dropped.
 * @param {City} old @param {Partial<City>} changes @returns {City}
 */
export function amended(old, changes) {
  const [before, after] = [guesses(old), guesses({ ...old, ...changes })];
  const following = /** @type {const} */ (["name", "feet", "cubes"]).filter(
    (key) => old[key] === before[key],
  );
  const city = {
    ...old,
    ...Object.fromEntries(following.map((key) => [key, after[key]])),
    ...changes,
  };
  if (!facts.coloured.includes(city.kind)) [city.colours, city.number] = [[], null];
  if (city.number === null || changes.shade === usualShade(city)) delete city.shade;
  return city;
}
