// A board, as the server sends and takes it, and the changes that can be made to one.

/**
 * @typedef {object} City
 * @property {string} hex
 * @property {string} name
 * @property {string} side
 * @property {number} feet
 * @property {string} kind
 * @property {string[]} colours
 * @property {number | null} number
 * @property {number} cubes
 * @property {boolean} [death_zone]
 * @property {string} [shade]
 *
 * @typedef {{side: string, step: string, via: string[], summit: string}} Route
 *
 * @typedef {object} Board
 * @property {string} name
 * @property {boolean} first_column_low
 * @property {number} death_zone_above
 * @property {string[]} rows One symbol for each hex.
 * @property {City[]} cities
 * @property {Route[]} routes
 * @property {string[][]} [walls]
 */

/** @type {Record<string, string>} */
export const SYMBOLS = { ground: ".", zone: "x", rock: "#", sky: "_", city: "@", route: "=" };

/** A to Z, then AA, AB and so on. @param {number} column @returns {string} */
export function letters(column) {
  return (
    (column < 26 ? "" : letters(Math.floor(column / 26) - 1)) +
    String.fromCharCode(65 + (column % 26))
  );
}

/** A hex's column and row, counted from 0. @param {string} hex */
function placeOf(hex) {
  const [, name, row] = hex.match(/(\D+)(\d+)/) ?? [];
  return [[...name].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1, +row - 1];
}

/** What is printed on a hex, as a key of `SYMBOLS`. @param {Board} board @param {string} hex */
export function terrainAt(board, hex) {
  const [column, row] = placeOf(hex);
  return Object.keys(SYMBOLS).find((each) => SYMBOLS[each] === board.rows[row][column]) ?? "sky";
}

/** What a city is called until it is given a name. @param {string} hex */
export function campAt(hex) {
  return `Camp ${hex}`;
}

/** @param {Board} board @param {string | undefined} hex */
export function cityAt(board, hex) {
  return board.cities.find((city) => city.hex === hex);
}

/** @param {Board} board @param {City} city */
export function isDeadly(board, city) {
  return city.death_zone ?? city.feet > board.death_zone_above;
}

/** @param {Board} board @param {string} hex */
export function isOnARoute(board, hex) {
  return board.routes.some(({ via }) => via.includes(hex));
}

/** The hexes of a route, from its Step to its Summit. @param {Route} route */
export function wayOf(route) {
  return [route.step, ...route.via, route.summit];
}

/** @param {Board} board @param {string[]} hexes @param {string} terrain @returns {Board} */
export function withTerrain(board, hexes, terrain) {
  const rows = [...board.rows];
  for (const [column, row] of hexes.map(placeOf)) {
    rows[row] = rows[row].slice(0, column) + SYMBOLS[terrain] + rows[row].slice(column + 1);
  }
  return { ...board, rows };
}

/** @param {Board} board @param {string[]} pair */
export function hasWall(board, pair) {
  return (board.walls ?? []).some((wall) => wall.every((hex) => pair.includes(hex)));
}

/** @param {Board} board @param {string[]} pair @param {boolean} stands @returns {Board} */
export function withWall(board, pair, stands) {
  if (hasWall(board, pair) === stands) return board;
  const others = (board.walls ?? []).filter((wall) => !wall.every((hex) => pair.includes(hex)));
  return { ...board, walls: stands ? [...others, [...pair].sort()].sort() : others };
}

/**
 * Add a city, or change the one on its hex.
 * @param {Board} board @param {City} city @returns {Board}
 */
export function withCity(board, city) {
  const old = cityAt(board, city.hex);
  const cities = old
    ? board.cities.map((each) => (each === old ? city : each))
    : [...board.cities, city];
  // The order sets the deal, so a board that was opened keeps its own until a city is added.
  if (!old)
    cities.sort((one, other) => one.side.localeCompare(other.side) || other.feet - one.feet);
  return withTerrain({ ...board, cities }, [city.hex], "city");
}

/** Remove a city, and any route that it ends. @param {Board} board @param {City} city */
export function withoutCity(board, city) {
  const rest = { ...board, cities: board.cities.filter((each) => each !== city) };
  if (cityAt(rest, city.hex)) return rest;
  const bare = withTerrain(rest, [city.hex], isDeadly(board, city) ? "zone" : "ground");
  return withoutRoutes(bare, ({ step, summit }) => [step, summit].includes(city.hex));
}

/**
 * Add a route, in place of its side's.
 * @param {Board} board @param {Route} route @returns {Board}
 */
export function withRoute(board, route) {
  const rest = withoutRoutes(board, ({ side, step }) => side === route.side || step === route.step);
  const routes = [...rest.routes, route].sort((one, other) => one.side.localeCompare(other.side));
  return withTerrain({ ...rest, routes }, route.via, "route");
}

/** @param {Board} board @param {(route: Route) => boolean} goes @returns {Board} */
function withoutRoutes(board, goes) {
  const routes = board.routes.filter((route) => !goes(route));
  const kept = [...routes.flatMap(({ via }) => via), ...board.cities.map(({ hex }) => hex)];
  const freed = board.routes.flatMap(({ via }) => via).filter((hex) => !kept.includes(hex));
  return withTerrain({ ...board, routes }, freed, "rock");
}
