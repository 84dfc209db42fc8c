// The tools that follow the print: painting hexes, drawing walls and tracing routes.

import { cityAt, hasWall, painted, withRoute, withWall } from "./board.js";
import { change, current, preview } from "./draft.js";
import { draw, marks } from "./drawing.js";
import { distance } from "./grid.js";
import { hexAt, printed } from "./input.js";
import { field, refuse, remark } from "./parts.js";

/**
 * @typedef {import("./grid.js").Point} Point
 * @typedef {import("./input.js").Tool} Tool
 */

/** Distances on the print, where a hex's side is 1. */
const [STRIDE, ON_A_SIDE, BY_A_SIDE, IN_A_HEX] = [0.1, 0.25, 0.45, 0.75];

/**
 * Make a stroke that visits the whole of its way on the print, however fast the pointer moves.
 * @param {Point} from @param {(point: Point) => void} visit @param {(wasDragged: boolean) => void} end
 * @returns {import("./input.js").Stroke}
 */
function following(from, visit, end) {
  let last = printed(from);
  return {
    move(at) {
      const to = printed(at);
      const strides = Math.min(Math.ceil(distance(last, to) / STRIDE), 1000) || 1;
      for (let stride = 0; stride <= strides; stride++) {
        visit(last.map((each, axis) => each + ((to[axis] - each) * stride) / strides));
      }
      last = to;
    },
    end,
  };
}

/** @param {string[]} hexes */
function mark(hexes) {
  marks.chosen = hexes;
  draw();
}

/** @param {string} terrain @returns {Tool} */
function brush(terrain) {
  const choose = (/** @type {string} */ hex) => change({ board: painted(current().board, hex, terrain) });
  return {
    choose,
    stroke(from) {
      const [{ grid }, first] = [current(), hexAt(from)];
      let { board } = current();
      const paint = (/** @type {Point} */ point) => {
        // A stroke along a row clips the corners of its neighbours, which are spared.
        const hex = grid.near(point, IN_A_HEX)[0]?.hex;
        if (hex) board = painted(board, hex, terrain);
      };
      const stroke = following(from, paint, (wasDragged) => (wasDragged ? change() : first && choose(first)));
      return { ...stroke, move: (at) => (stroke.move(at), preview({ board })) };
    },
  };
}

/** The two hexes whose shared side is within reach of a point. @param {Point} point @param {number} reach */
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
  choose(hex) {
    const [first] = marks.chosen;
    if (first && current().grid.touch([first, hex])) return toggleWall([first, hex]);
    mark(first === hex ? [] : [hex]);
    remark(first === hex ? "" : `Now choose the hex beside ${hex} that is across the wall.`);
  },
  stroke(from) {
    let { board } = current();
    /** The first side that a stroke meets says whether it draws or rubs out. @type {boolean | undefined} */
    let stands;
    const build = (/** @type {Point} */ point) => {
      const pair = sideAt(point, ON_A_SIDE);
      if (pair) board = withWall(board, pair, (stands ??= !hasWall(board, pair)));
    };
    const stroke = following(from, build, (wasDragged) => {
      const [pair, hex] = [sideAt(printed(from), BY_A_SIDE), hexAt(from)];
      if (wasDragged) change();
      else if (pair) toggleWall(pair);
      else if (hex) walling.choose(hex, false);
    });
    return { ...stroke, move: (at) => (stroke.move(at), preview({ board })) };
  },
};

/** The tool that the Paint step has chosen. */
export function painting() {
  const { value } = field("paint", "brush");
  return value === "wall" ? walling : brush(value);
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
    change({ board: withRoute(board, { side: step.side, step: step.hex, via: way.slice(1), summit: hex }) });
    return remark(`The route from ${step.name} to ${city.name} is traced.`);
  }
  remark("Now choose each hex on the way, and then the Summit.");
}

/** @type {Tool} */
export const routing = {
  choose: extend,
  stroke(from) {
    let [last, isDone] = [hexAt(from), false];
    if (last) extend(last);
    const follow = (/** @type {Point} */ point) => {
      const hex = current().grid.near(point, IN_A_HEX)[0]?.hex;
      isDone ||= !marks.chosen.length;
      if (hex && hex !== last && !isDone) extend((last = hex));
    };
    return following(from, follow, () => {});
  },
};
