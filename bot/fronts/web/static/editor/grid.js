// The grid as it is printed: its hexes, their names in a game, and where they lie on a photograph.

import { SYMBOLS, campAt, letters, terrainAt, wayOf } from "./board.js";

/**
 * @typedef {import("./board.js").Board} Board
 * @typedef {number[]} Point
 * @typedef {{pointed: boolean, across: number, down: number, shifted: boolean}} Shape
 *   It is shifted if its first column starts low or, with pointed tops, its first row to the right.
 * @typedef {{cell: number[], at: Point}} Pin Holds a hex's middle to a point of the photograph.
 * @typedef {{hex: string, cell: number[], middle: Point}} Cell In print, a hex's side is 1 long.
 */

const PITCH = Math.sqrt(3);
const MOST_FORESHORTENING = 8;

/** @param {Shape} shape @param {number[]} cell @returns {Point} */
function middleOf({ pointed, shifted }, [column, row]) {
  const shift = (/** @type {number} */ line) => ((line % 2 === 0) === shifted ? 0.5 : 0);
  return pointed
    ? [PITCH * (column + shift(row)), 1.5 * row]
    : [1.5 * column, PITCH * (row + shift(column))];
}

/** @param {Point} one @param {Point} other */
export function distance([x0, y0], [x1, y1]) {
  return Math.hypot(x1 - x0, y1 - y0);
}

export class Grid {
  /** @param {Shape} shape */
  constructor(shape) {
    this.shape = shape;
    const cells = Array.from({ length: shape.across * shape.down }, (_, index) => [
      index % shape.across,
      Math.floor(index / shape.across),
    ]);
    // A game's hexes have flat tops. Turning by 30°, rather than 90°, leaves the mountain upright.
    const turn = new DOMMatrix().rotate(shape.pointed ? 30 : 0);
    const turned = cells.map((cell) => project(turn, middleOf(shape, cell)));
    const [left, top] = [0, 1].map((axis) =>
      shape.pointed ? Math.min(...turned.map((at) => at[axis])) : 0,
    );
    const places = turned.map(([x, y]) => [
      Math.round((x - left) / 1.5),
      Math.round((2 * (y - top)) / PITCH),
    ]);
    this.columns = Math.max(...places.map(([column]) => column)) + 1;
    this.rows = Math.max(...places.map(([, halves]) => halves >> 1)) + 1;
    this.isFirstColumnLow = (places[0][0] + places[0][1]) % 2 === 1;
    /** @type {Cell[]} */
    this.cells = cells.map((cell, index) => {
      const [column, halves] = places[index];
      return { hex: `${letters(column)}${(halves >> 1) + 1}`, cell, middle: middleOf(shape, cell) };
    });
    this.middles = new Map(this.cells.map(({ hex, middle }) => [hex, middle]));
  }

  /** The cells in its corners, clockwise from the top left. */
  get corners() {
    const [right, bottom] = [this.shape.across - 1, this.shape.down - 1];
    return [
      [0, 0],
      [right, 0],
      [right, bottom],
      [0, bottom],
    ];
  }

  /** @param {number[]} cell @returns {Cell | undefined} */
  at([column, row]) {
    return column >= 0 && column < this.shape.across
      ? this.cells[row * this.shape.across + column]
      : undefined;
  }

  /** @param {string} hex */
  cellOf(hex) {
    return this.cells.find((each) => each.hex === hex)?.cell ?? [0, 0];
  }

  /** @param {string} hex */
  middle(hex) {
    return this.middles.get(hex) ?? [0, 0];
  }

  /** @param {string} hex */
  outline(hex, radius = 1) {
    const [x, y] = this.middle(hex);
    const angles = [0, 1, 2, 3, 4, 5].map(
      (corner) => ((corner + (this.shape.pointed ? 0.5 : 0)) * Math.PI) / 3,
    );
    return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
  }

  /** @param {string[]} pair */
  touch([one, other]) {
    return Math.abs(distance(this.middle(one), this.middle(other)) - PITCH) < 0.01;
  }

  /** The two ends of the side that two hexes share. @param {string[]} pair */
  side([one, other]) {
    return this.outline(one).filter((corner) => distance(corner, this.middle(other)) < 1.01);
  }

  /** The hexes whose middles are within reach of a point, nearest first. @param {Point} point */
  near(point, reach = 1) {
    const away = (/** @type {Cell} */ { middle }) => distance(middle, point);
    return this.cells
      .filter((cell) => away(cell) <= reach)
      .sort((one, other) => away(one) - away(other));
  }

  /**
   * The projection that takes the print to the photograph, unless the pins would fold or mirror it.
   * @param {Pin[]} pins
   */
  projection(pins) {
    const quads = [pins.map(({ cell }) => middleOf(this.shape, cell)), pins.map(({ at }) => at)];
    if (!quads.every(isConvex)) return null;
    const matrix = fromSquare(quads[1]).multiply(fromSquare(quads[0]).inverse());
    const depths = this.corners.map(
      (cell) => matrix.transformPoint(new DOMPoint(...middleOf(this.shape, cell))).w,
    );
    return Math.min(...depths) * MOST_FORESHORTENING > Math.max(...depths) ? matrix : null;
  }

  /**
   * Move a board onto this grid. It gives null if a city or a route would not fit.
   * @param {Board} board @param {Grid} old @returns {Board | null}
   */
  holding(board, old) {
    const moves = new Map(old.cells.map(({ hex, cell }) => [hex, this.at(cell)?.hex]));
    const moved = (/** @type {string} */ hex) => moves.get(hex) ?? "";
    if (![...board.cities.map(({ hex }) => hex), ...board.routes.flatMap(wayOf)].every(moved))
      return null;
    const symbols = new Map(this.cells.map(({ hex }) => [hex, SYMBOLS.ground]));
    for (const { hex } of old.cells) symbols.set(moved(hex), SYMBOLS[terrainAt(board, hex)]);
    const line = (/** @type {number} */ row) =>
      Array.from(
        { length: this.columns },
        (_, column) => symbols.get(`${letters(column)}${row}`) ?? SYMBOLS.sky,
      );
    return {
      ...board,
      first_column_low: this.isFirstColumnLow,
      rows: Array.from({ length: this.rows }, (_, row) => line(row + 1).join("")),
      cities: board.cities.map(({ hex, name, ...rest }) => {
        return { hex: moved(hex), name: name === campAt(hex) ? campAt(moved(hex)) : name, ...rest };
      }),
      routes: board.routes.map(({ side, step, via, summit }) => {
        return { side, step: moved(step), via: via.map(moved), summit: moved(summit) };
      }),
      walls: board.walls
        ?.map((wall) => wall.map(moved).sort())
        .filter((wall) => wall[0] && this.touch(wall)),
    };
  }
}

/** @param {DOMMatrix} matrix @param {Point} point @returns {Point} */
export function project(matrix, point) {
  const { x, y, w } = matrix.transformPoint(new DOMPoint(...point));
  return [x / w, y / w];
}

/** Whether four points, in order, turn clockwise at every one. @param {Point[]} quad */
function isConvex(quad) {
  return quad.every(([x0, y0], index) => {
    const [[x1, y1], [x2, y2]] = [quad[(index + 1) % 4], quad[(index + 2) % 4]];
    return (x1 - x0) * (y2 - y1) - (y1 - y0) * (x2 - x1) > 0.01;
  });
}

/** The projection that takes the unit square's corners to four points. @param {Point[]} quad */
function fromSquare([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [sumX, sumY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (sumX * (y3 - y2) - sumY * (x3 - x2)) / area;
  const h = (sumY * (x1 - x2) - sumX * (y1 - y2)) / area;
  return new DOMMatrix([
    ...[x1 - x0 + g * x1, y1 - y0 + g * y1, 0, g],
    ...[x3 - x0 + h * x3, y3 - y0 + h * y3, 0, h],
    ...[0, 0, 1, 0],
    ...[x0, y0, 0, 1],
  ]);
}
