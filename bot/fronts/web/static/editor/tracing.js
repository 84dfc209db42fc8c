// The tools that follow the print: painting hexes, drawing walls and tracing routes.

import {
  cityAt,
  hasWall,
  isDeadly,
  isOnARoute,
  terrainAt,
  withCity,
  withRoute,
  withTerrain,
  withWall,
} from "./board.js";
import { change, current, preview } from "./draft.js";
import { draw, marks } from "./drawing.js";
import { distance } from "./grid.js";
import { amended } from "./guesses.js";
import { hexAt, printed } from "./input.js";
import { field, refuse, remark } from "./parts.js";

/**
 * @typedef {import("./board.js").Board} Board
 * @typedef {import("./grid.js").Point} Point
 * @typedef {import("./input.js").Tool} Tool
 */

/** Distances on the print, where a hex's side is 1. */
const [STRIDE, ON_A_SIDE, BY_A_SIDE, IN_A_HEX] = [0.1, 0.25, 0.45, 0.75];
const MOST_STRIDES = 1000;

/**
 * Make a stroke that visits the whole of its way on the print, however fast the pointer moves.
 * @param {Point} from @param {(board: Board, point: Point) => Board} visit
 * @returns {import("./input.js").Stroke}
 */
function following(from, visit) {
  let last = printed(from);
  return {
    move(at) {
      const to = printed(at);
      const strides = Math.min(Math.ceil(distance(last, to) / STRIDE), MOST_STRIDES) || 1;
      let { board } = current();
      for (let stride = 0; stride <= strides; stride++) {
        board = visit(
          board,
          last.map((each, axis) => each + ((to[axis] - each) * stride) / strides),
        );
      }
      last = to;
      if (board !== current().board) preview({ board });
    },
    end: () => change(),
  };
}

/**
 * The hex that a stroke is well inside, as one along a row clips its neighbours' corners.
 * @param {Point} point
 */
function inside(point) {
  return current().grid.near(point, IN_A_HEX)[0]?.hex;
}

/** @param {string[]} hexes */
function mark(hexes) {
  marks.chosen = hexes;
  draw();
}

/**
 * Paint a hex. A route is spared, and a city only enters or leaves the Death Zone.
 * @param {Board} board @param {string | undefined} hex @param {string} terrain
 */
function painted(board, hex, terrain) {
  const city = cityAt(board, hex);
  if (!hex || terrainAt(board, hex) === terrain) return board;
  if (!city) return isOnARoute(board, hex) ? board : withTerrain(board, [hex], terrain);
  const crosses = terrain === (isDeadly(board, city) ? "ground" : "zone");
  return crosses ? withCity(board, amended(city, { death_zone: terrain === "zone" })) : board;
}

/** @param {string} terrain @returns {Tool} */
function brush(terrain) {
  return {
    choose: (hex) => change({ board: painted(current().board, hex, terrain) }),
    stroke: (from) => following(from, (board, point) => painted(board, inside(point), terrain)),
  };
}

/**
 * Paints a hex, and all that are joined to it by hexes like it.
 * @param {string} terrain @returns {Tool}
 */
function fill(terrain) {
  return {
    choose(first) {
      const { board, grid } = current();
      const area = new Set([first]);
      for (const here of area) {
        for (const { hex } of grid.near(grid.middle(here), 2)) {
          if (terrainAt(board, hex) === terrainAt(board, first)) area.add(hex);
        }
      }
      change({ board: [...area].reduce((sofar, hex) => painted(sofar, hex, terrain), board) });
    },
  };
}

/**
 * The two hexes whose shared side is within reach of a point.
 * @param {Point} point @param {number} reach
 */
function sideAt(point, reach) {
  const [one, other] = current().grid.near(point, 1.4);
  const middle = other && one.middle.map((each, axis) => (each + other.middle[axis]) / 2);
  return middle && distance(middle, point) < reach ? [one.hex, other.hex] : null;
}

/** @param {string[]} pair */
function toggleWall(pair) {
  const { board } = current();
  marks.chosen = [];
  change({ board: withWall(board, pair, !hasWall(board, pair)) });
}

/** @type {Tool} */
const walling = {
  choose(hex, _, at) {
    const [[first], tapped] = [marks.chosen, at && sideAt(printed(at), BY_A_SIDE)];
    if (tapped) return toggleWall(tapped);
    if (first && current().grid.touch([first, hex])) return toggleWall([first, hex]);
    mark(first === hex ? [] : [hex]);
    remark(first === hex ? "" : `Now choose the hex beside ${hex} that is across the wall.`);
  },
  stroke(from) {
    /**
     * The first side that a stroke meets says whether it draws or rubs out.
     * @type {boolean | undefined}
     */
    let stands;
    return following(from, (board, point) => {
      const pair = sideAt(point, ON_A_SIDE);
      return pair ? withWall(board, pair, (stands ??= !hasWall(board, pair))) : board;
    });
  },
};

/** The tool that the Paint step has chosen. */
export function painting() {
  const { value } = field("paint", "brush");
  if (value === "wall") return walling;
  return field("paint", "way").value === "fill" ? fill(value) : brush(value);
}

/** Take the route that is being traced on to a hex. @param {string} hex */
function extend(hex) {
  const [{ board, grid }, way] = [current(), marks.chosen];
  const [city, step, last] = [cityAt(board, hex), cityAt(board, way[0]), way[way.length - 1]];
  if (city?.kind === "step" || way.includes(hex)) {
    mark(way.includes(hex) ? way.slice(0, way.indexOf(hex) + 1) : [hex]);
  } else if (!step) {
    return refuse("A route starts at a Step. If there is none yet, make one under Cities.");
  } else if (!grid.touch([last, hex])) {
    return refuse(`${hex} does not touch ${last}. Choose each hex on the way.`);
  } else if (!city) {
    mark([...way, hex]);
  } else if (city.kind !== "summit") {
    return refuse(`${city.name} is not a Summit, and a route passes through no city.`);
  } else {
    marks.chosen = [];
    change({
      board: withRoute(board, { side: step.side, step: step.hex, via: way.slice(1), summit: hex }),
    });
    return remark(`The route from ${step.name} to ${city.name} is traced.`);
  }
  remark("Now choose each hex on the way, and then the Summit.");
}

/** @type {Tool} */
export const routing = {
  choose: extend,
  stroke(from) {
    let [last, isDone] = ["", false];
    return following(from, (_, point) => {
      const hex = last ? inside(point) : hexAt(from);
      if (hex && hex !== last && !isDone) {
        extend((last = hex));
        isDone = !marks.chosen.length;
      }
      return current().board;
    });
  },
};
