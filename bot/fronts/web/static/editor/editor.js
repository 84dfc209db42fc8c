// The board editor: its five steps, and the controls that they share.

import { cityAt } from "./board.js";
import { placing, showCity } from "./cities.js";
import { canGo, current, go, onChange, resume } from "./draft.js";
import { draw, marks } from "./drawing.js";
import "./finishing.js";
import { fit, focusOn, show, takeUp, zoom } from "./input.js";
import { lining } from "./lining.js";
import { byId, remark } from "./parts.js";
import { painting, routing } from "./tracing.js";

/** @type {Record<string, () => import("./input.js").Tool>} */
const TOOLS = {
  grid: () => lining,
  paint: painting,
  cities: () => placing,
  routes: () => routing,
  finish: () => ({ choose: goTo }),
};

const { body } = document;
/** What the map was last fitted to. */
let fitted = "";

/** @param {string} step */
function open(step) {
  const isNewView = (step === "grid") !== (body.dataset.step === "grid");
  body.dataset.step = step;
  history.replaceState(null, "", `#${step}`);
  for (const name of Object.keys(TOOLS)) {
    byId(name).classList.toggle("open", name === step);
    document
      .querySelector(`nav [data-step="${name}"]`)
      ?.setAttribute("aria-pressed", `${name === step}`);
  }
  takeUp(TOOLS[step]());
  marks.chosen = [];
  remark();
  showCity();
  byId("panel").scrollTo(0, 0);
  draw();
  if (isNewView) fit();
}

/** Go to a hex, and open any city on it. @param {string} hex */
function goTo(hex) {
  if (cityAt(current().board, hex)) {
    open("cities");
    placing.choose(hex, false);
  }
  focusOn(hex);
}

function fade() {
  const { valueAsNumber } = /** @type {HTMLInputElement} */ (byId("fade"));
  const paint = current().photo ? valueAsNumber / 100 : 1;
  byId("map").style.setProperty("--paint", `${paint}`);
  byId("print").style.opacity = `${Math.min(3 * paint, 1)}`;
}

onChange(() => {
  const { photo, shape } = current();
  draw();
  fade();
  // With a photograph, it is the grid that moves.
  const view = photo?.id ?? JSON.stringify(shape);
  if (view !== fitted && fitted && photo) open("grid");
  if (view === fitted) show();
  else fit();
  fitted = view;
  byId("undo").toggleAttribute("disabled", !canGo(-1));
  byId("redo").toggleAttribute("disabled", !canGo(1));
});

addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button");
  const { step, zoom: factor, count, place } = button?.dataset ?? {};
  if (step) open(step);
  if (factor) zoom(+factor);
  if (place) goTo(place);
  if (button && count) {
    const input = /** @type {HTMLInputElement} */ (byId(count));
    input.stepUp(+button.value);
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
});

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key)) return;
  event.preventDefault();
  go(key === "y" || event.shiftKey ? 1 : -1);
});

byId("panel").addEventListener("submit", (event) => event.preventDefault());
byId("paint").addEventListener("change", () => open("paint"));
byId("fade").addEventListener("input", fade);
byId("fit").addEventListener("click", fit);
byId("undo").addEventListener("click", () => go(-1));
byId("redo").addEventListener("click", () => go(1));

const asked = location.hash.slice(1);
open(Object.hasOwn(TOOLS, asked) ? asked : "grid");
resume();
new ResizeObserver(fit).observe(byId("frame"));
