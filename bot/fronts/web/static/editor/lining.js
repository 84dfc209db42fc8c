// The first step: opening a photograph or a board, and lining the grid up.

import { blank, change, current, draftOf, onChange, preview } from "./draft.js";
import { projection } from "./drawing.js";
import { Grid, project } from "./grid.js";
import { ask, byId, facts, field, refuse, remark } from "./parts.js";
import { turnPhoto, usePhoto } from "./photo.js";

/**
 * @typedef {import("./board.js").Board} Board
 * @typedef {import("./grid.js").Pin} Pin
 */

/** The pin that is waiting to be given another hex. @type {number | null} */
let heldPin = null;
/**
 * Where a run of changes to the grid began, and where it has got to. Each starts again from the
 * beginning, so that trying a smaller grid and going back loses nothing.
 * @type {{board: Board, grid: Grid, latest: Board} | null}
 */
let reshaping = null;

/** @param {number | null} pin */
function holdPin(pin) {
  heldPin = pin;
  [...byId("pins").children].forEach((ring, index) =>
    ring.setAttribute("aria-pressed", `${index === pin}`),
  );
}

/**
 * The photograph with one pin changed, unless that would fold the grid.
 * @param {number} index @param {Partial<Pin>} changes
 */
function withPin(index, changes) {
  const { grid, photo } = current();
  const pins = photo?.pins.map((pin, each) => (each === index ? { ...pin, ...changes } : pin));
  return photo && pins && grid.projection(pins) ? { photo: { ...photo, pins } } : {};
}

/** @type {import("./input.js").Tool} */
export const lining = {
  choosePin(pin) {
    holdPin(pin === heldPin ? null : pin);
    remark(heldPin === null ? "" : "Now choose the hex of the grid that this ring should hold.");
  },
  /** Move the chosen pin to a hex, which leaves the grid where it is. */
  choose(hex) {
    if (heldPin === null) return;
    const { grid } = current();
    const moved = withPin(heldPin, {
      cell: grid.cellOf(hex),
      at: project(projection, grid.middle(hex)),
    });
    if (!moved.photo)
      return refuse(
        "The rings must stay apart and in their order. Choose a hex nearer its corner.",
      );
    change(moved);
    remark("Now drag that ring onto the same hex of the photograph.");
  },
  stroke(from, pin) {
    if (pin === undefined) return null;
    const start = current().photo?.pins[pin].at ?? from;
    return {
      move: (to) =>
        preview(withPin(pin, { at: start.map((each, axis) => each + to[axis] - from[axis]) })),
      end: () => change(),
    };
  },
  nudge(pin, by) {
    const at = current().photo?.pins[pin].at.map((each, axis) => each + by[axis]);
    change(withPin(pin, { at }), `pin ${pin}`);
  },
};

function reshape() {
  const [across, down] = ["across", "down"].map((name) => +field("grid", name).value);
  if (
    ![across, down].every(
      (count) => Number.isInteger(count) && count >= 2 && count <= facts.longestEdge,
    )
  ) {
    return refuse(`A grid has 2 to ${facts.longestEdge} hexes each way.`);
  }
  const [pointed, shifted] = [
    field("grid", "tops").value === "pointed",
    field("grid", "start").value === "far",
  ];
  const [{ board: before, grid: old, photo }, grid] = [
    current(),
    new Grid({ pointed, across, down, shifted }),
  ];
  if (Math.max(grid.columns, grid.rows) > facts.longestEdge) {
    const size = `${grid.columns} by ${grid.rows}, and the most is ${facts.longestEdge} each way`;
    return refuse(
      `With its tops turned flat for games, that grid would be ${size}. Use fewer hexes.`,
    );
  }
  const start = reshaping?.latest === before ? reshaping : { board: before, grid: old };
  const board = grid.holding(start.board, start.grid);
  if (!board) return refuse("That would cut off a city or a route. Remove it first.");
  // A pin on the right or bottom edge stays on it, so that the count changes how the grid fits.
  const [[, , oldLast], [, , last]] = [old.corners, grid.corners];
  const pins = (photo?.pins ?? []).map(({ cell, at }) => {
    return {
      at,
      cell: cell.map((line, axis) =>
        line === oldLast[axis] ? last[axis] : Math.min(line, last[axis]),
      ),
    };
  });
  if (photo && !grid.projection(pins))
    return refuse("That grid would not fit between the rings. Move them apart.");
  change({ board, shape: grid.shape, photo: photo && { ...photo, pins } });
  reshaping = { ...start, latest: current().board };
  const lost = (start.board.walls?.length ?? 0) - (board.walls?.length ?? 0);
  if (lost)
    refuse(`This grid has no place for ${lost} of your walls. To keep them, change it back.`);
}

function showShape() {
  const { pointed, across, down, shifted } = current().shape;
  document.body.classList.toggle("pointed", pointed);
  const values = {
    tops: pointed ? "pointed" : "flat",
    start: shifted ? "far" : "near",
    across,
    down,
  };
  for (const [name, value] of Object.entries(values)) field("grid", name).value = `${value}`;
}

/** @param {import("./draft.js").Draft} draft */
function startFrom(draft) {
  change(draft);
  remark(`This is ${draft.board.name}. Undo goes back to what you had.`);
}

/** @param {string} name @param {string} [data] In Base64. With none, it comes with the game. */
async function open(name, data) {
  const { refusal, board } = await ask("open", { name, data });
  if (refusal) refuse(`I cannot open ${name}, so your draft is unchanged.`, ...refusal);
  else startFrom(draftOf(board));
}

/** @param {File} file */
async function useBoardFile(file) {
  // One byte too many is enough for the server to refuse it.
  const bytes = await file
    .slice(0, facts.mostBytes + 1)
    .arrayBuffer()
    .catch(() => null);
  if (!bytes) return refuse(`This browser cannot read ${file.name}.`);
  await open(
    file.name,
    btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("")),
  );
}

/** @param {Event} event @param {DataTransfer | null} carried */
function receive(event, carried) {
  const file = carried?.files[0];
  if (!file) return;
  event.preventDefault();
  (/\.(toml|txt)$/i.test(file.name) ? useBoardFile : usePhoto)(file);
}

for (const [button, input, use] of /** @type {const} */ ([
  ["choose-photo", "photo-file", usePhoto],
  ["choose-file", "board-file", useBoardFile],
])) {
  const chooser = /** @type {HTMLInputElement} */ (byId(input));
  byId(button).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", (event) => {
    event.stopPropagation();
    if (chooser.files?.length) use(chooser.files[0]);
    chooser.value = "";
  });
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("paste", (event) => receive(event, event.clipboardData));
byId("turn-photo").addEventListener("click", turnPhoto);
byId("remove-photo").addEventListener("click", () => change({ photo: null }));
byId("blank").addEventListener("click", () => startFrom(blank()));
for (const button of document.querySelectorAll("[data-shipped]")) {
  button.addEventListener("click", () => open(button.getAttribute("data-shipped") ?? ""));
}
byId("grid").addEventListener("change", () => {
  reshape();
  showShape();
});
onChange(showShape);
onChange(() => holdPin(null));
