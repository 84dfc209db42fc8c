// The first step: opening a photograph or a board, and lining the grid up.

import { blank, change, current, draftOf, onChange, preview } from "./draft.js";
import { projection } from "./drawing.js";
import { Grid, distance, project } from "./grid.js";
import { ask, byId, facts, field, refuse, remark } from "./parts.js";
import { turnPhoto, usePhoto } from "./photo.js";

/** @typedef {import("./grid.js").Pin} Pin */

/** The photograph with one pin changed, unless that would fold the grid. @param {number} index @param {Partial<Pin>} changes */
function withPin(index, changes) {
  const { grid, photo } = current();
  const pins = photo?.pins.map((pin, each) => (each === index ? { ...pin, ...changes } : pin));
  return photo && pins && grid.projection(pins) ? { photo: { ...photo, pins } } : {};
}

/** @type {import("./input.js").Tool} */
export const lining = {
  /** Move the nearest pin to a hex, which leaves the grid where it is. */
  choose(hex) {
    const { grid, photo } = current();
    if (!photo) return;
    const at = project(projection, grid.middle(hex));
    const gaps = photo.pins.map((pin) => distance(pin.at, at));
    const cell = grid.cells.find((each) => each.hex === hex)?.cell;
    const moved = withPin(gaps.indexOf(Math.min(...gaps)), { cell, at });
    if (moved.photo) change(moved);
    else refuse("The rings must stay well apart. Choose a hex nearer a corner.");
  },
  stroke(from, pin) {
    if (pin === undefined) return null;
    const start = current().photo?.pins[pin].at ?? from;
    return {
      move: (to) => preview(withPin(pin, { at: start.map((each, axis) => each + to[axis] - from[axis]) })),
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
  if (![across, down].every((count) => Number.isInteger(count) && count >= 2 && count <= facts.longestEdge)) {
    return refuse(`A grid has 2 to ${facts.longestEdge} hexes each way.`);
  }
  const [pointed, shifted] = [field("grid", "tops").value === "pointed", field("grid", "start").value === "far"];
  const [{ board: before, grid: old, photo }, grid] = [current(), new Grid({ pointed, across, down, shifted })];
  if (Math.max(grid.columns, grid.rows) > facts.longestEdge) {
    const size = `${grid.columns} by ${grid.rows}, and the most is ${facts.longestEdge} each way`;
    return refuse(`With its tops turned flat for games, that grid would be ${size}. Use fewer hexes.`);
  }
  const board = grid.holding(before, old);
  if (!board) return refuse("That would cut off a city or a route. Remove it first.");
  // Pins in the corners stay in the corners. Any that were moved keep their hexes, if they can.
  const cornered = photo?.pins.map(({ at }, index) => ({ cell: grid.corners[index], at })) ?? [];
  const wereMoved = `${photo?.pins.map(({ cell }) => cell)}` !== `${old.corners}`;
  const pins = photo && wereMoved && grid.projection(photo.pins) ? photo.pins : cornered;
  if (photo && !grid.projection(pins)) return refuse("That grid would not fit between the rings. Move them apart.");
  change({ board, shape: grid.shape, photo: photo && { ...photo, pins } });
}

function showShape() {
  const { pointed, across, down, shifted } = current().shape;
  document.body.classList.toggle("pointed", pointed);
  const values = { tops: pointed ? "pointed" : "flat", start: shifted ? "far" : "near", across, down };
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
  const bytes = await file.slice(0, facts.mostBytes + 1).arrayBuffer().catch(() => null);
  if (!bytes) return refuse(`This browser cannot read ${file.name}.`);
  await open(file.name, btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("")));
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
