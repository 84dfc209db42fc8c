// The draft, and the steps that led to it. They are kept in the browser as they are made.

import { SYMBOLS } from "./board.js";
import { Grid } from "./grid.js";
import { facts, refuse, remark } from "./parts.js";

/**
 * @typedef {import("./board.js").Board} Board
 * @typedef {{id: string, size: number[], pins: import("./grid.js").Pin[]}} Photo
 * @typedef {{board: Board, shape: import("./grid.js").Shape, photo: Photo | null}} Draft
 * @typedef {{steps: Draft[], at: number, run: string}} Kept
 *   `run` is the last that was given a board.
 */

const KEY = "everest-draft-1";
const MOST_STEPS = 200;
const MOST_CHARACTERS = 2_000_000;

/** @type {Kept} */
let kept = { steps: [blank()], at: 0, run: "" };
/** A stroke that is shown but not yet made a step. @type {Draft | null} */
let pending = null;
/** What the last step was of, so that the typing of one name is one step. */
let lastTopic = "";
let grid = new Grid(kept.steps[0].shape);
/** @type {(() => void)[]} */
const listeners = [];

/** @param {Board} board @returns {Draft} */
export function draftOf(board) {
  const [across, down] = [board.rows[0].length, board.rows.length];
  return {
    board,
    shape: { pointed: false, across, down, shifted: board.first_column_low },
    photo: null,
  };
}

export function blank() {
  const rows = Array(13).fill(SYMBOLS.ground.repeat(15));
  const settings = { first_column_low: false, death_zone_above: facts.deathZoneAbove };
  return draftOf({ name: "My mountain", ...settings, rows, cities: [], routes: [] });
}

/** The draft as it is shown, with its grid. */
export function current() {
  const draft = pending ?? kept.steps[kept.at];
  if (JSON.stringify(grid.shape) !== JSON.stringify(draft.shape)) grid = new Grid(draft.shape);
  return { ...draft, grid };
}

/** @param {Partial<Draft>} changes @returns {Draft} */
function changed(changes) {
  return { ...(pending ?? kept.steps[kept.at]), ...changes };
}

/**
 * Show part of a stroke or, with null, give the stroke up.
 * @param {Partial<Draft> | null} changes
 */
export function preview(changes) {
  pending = changes && changed(changes);
  announce();
}

/**
 * Make a step. It replaces the last one if both have the same topic.
 * @param {Partial<Draft>} changes
 */
export function change(changes = {}, topic = "") {
  const draft = changed(changes);
  pending = null;
  if (JSON.stringify(draft) !== JSON.stringify(kept.steps[kept.at])) {
    const earlier = kept.steps.slice(0, topic && topic === lastTopic ? kept.at : kept.at + 1);
    const steps = [...earlier, draft].slice(-MOST_STEPS);
    [kept, lastTopic] = [{ ...kept, steps, at: steps.length - 1 }, topic];
    remark();
    save();
  }
  announce();
}

/** @param {number} steps */
export function canGo(steps) {
  return kept.at + steps in kept.steps;
}

/** Undo with -1, or redo with 1. @param {number} steps */
export function go(steps) {
  if (!canGo(steps)) return;
  [kept.at, pending, lastTopic] = [kept.at + steps, null, ""];
  remark();
  save();
  announce();
}

/** The photographs that any step needs. */
export function photosInUse() {
  return kept.steps.map(({ photo }) => photo?.id);
}

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

function announce() {
  for (const listener of listeners) listener();
}

function save() {
  // A browser has room for fewer steps of a large board.
  const room = Math.ceil(MOST_CHARACTERS / JSON.stringify(kept.steps[kept.at]).length);
  const first = Math.max(kept.at + 1 - room, 0);
  const steps = kept.steps.slice(first, first + room);
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...kept, steps, at: kept.at - first }));
  } catch {
    refuse("This browser will not keep your draft, so download it before you leave or reload.");
  }
}

function load() {
  try {
    kept = JSON.parse(localStorage.getItem(KEY) ?? "null") ?? kept;
  } catch {
    // The next save says that nothing can be kept.
  }
  [pending, lastTopic] = [null, ""];
}

/** Take up the kept draft. If this run of the command names a board, that is the step after it. */
export function resume() {
  load();
  const wasBegun = kept.steps.length > 1;
  if (facts.board && facts.run !== kept.run) {
    kept = { ...kept, run: facts.run, steps: wasBegun ? kept.steps : [draftOf(facts.board)] };
    change(draftOf(facts.board));
    if (wasBegun) remark(`This is ${facts.board.name}. Undo goes back to your earlier draft.`);
    save();
  } else if (wasBegun) {
    remark("Here is your draft, as you left it.");
  }
  announce();
}

// Every tab shows the same draft, so that none writes over another's work.
addEventListener("storage", ({ key }) => {
  if (key !== KEY) return;
  load();
  announce();
});
