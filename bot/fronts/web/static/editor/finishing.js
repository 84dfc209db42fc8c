// What the server does with a draft: its check, its file, its picture, a playtest and a game.

import { change, current, onChange } from "./draft.js";
import { draw, marks } from "./drawing.js";
import { ask, byId, element, field, refuse, remark } from "./parts.js";

const [PAUSE_MS, RETRY_MS] = [200, 5000];

const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
/** The board that the check and any playtest are of. */
let checked = "";
let timer = 0;
/** The playtest that is running. One that is no longer this stops itself. @type {object | null} */
let running = null;

async function check() {
  const asked = checked;
  const { refusal, problems = [], cubes = "" } = await ask("check", { board: current().board });
  if (asked !== checked) return;
  if (refusal) timer = setTimeout(check, RETRY_MS);
  const count = (marks.problems = problems).length;
  const verdict = count
    ? `${count} ${count === 1 ? "problem" : "problems"} to mend`
    : "Ready to play";
  byId("verdict").textContent = refusal ? `Not checked. ${refusal.join(" ")}` : verdict;
  byId("problems").replaceChildren(...marks.problems.map(listed));
  byId("set-up").textContent = cubes;
  byId("check").removeAttribute("aria-busy");
  const tab = document.querySelector('nav [data-step="finish"]');
  if (count) tab?.setAttribute("data-problems", `${count}`);
  else tab?.removeAttribute("data-problems");
  draw();
}

/** @param {{text: string, places: string[]}} problem */
function listed({ text, places }) {
  const item = element("li", places.length ? "" : text);
  if (places.length) item.appendChild(element("button", text)).dataset.place = places[0];
  return item;
}

/** Ask about the draft, and say so if that is refused. @param {string} path */
async function askAbout(path) {
  const [players, games, level] = ["players", "games", "level"].map(
    (name) => field("finish", name).value,
  );
  remark();
  const answer = await ask(path, {
    board: current().board,
    players: +players,
    games: +games,
    level,
  });
  if (answer.refusal) refuse(...answer.refusal);
  return answer.refusal ? null : answer;
}

async function download() {
  const { file, problems } = (await askAbout("check")) ?? {};
  if (!file) return;
  const stem =
    current()
      .board.name.toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "board";
  const href = URL.createObjectURL(new Blob([file], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download: `${stem}.toml` }).click();
  const use = "In Discord, type /game new and attach it as file.";
  const unfinished =
    "It cannot be played until its problems are mended, but you can open it here again.";
  remark(`That is ${stem}.toml. ${problems.length ? unfinished : use}`);
}

async function showPicture() {
  const { source, alt } = (await askAbout("picture")) ?? {};
  if (!source) return;
  const dialog = /** @type {HTMLDialogElement} */ (byId("picture"));
  dialog.querySelector("img")?.remove();
  dialog.append(Object.assign(new Image(), { src: source, alt }));
  dialog.showModal();
}

/** @param {object | null} playtest */
function setRunning(playtest) {
  running = playtest;
  progress.hidden = !running;
  byId("playtest").textContent = running ? "Stop" : "Playtest";
}

/** @param {import("./drawing.js").Report | null} report @param {string} words The server's HTML. */
function showResults(report, words) {
  [marks.report, byId("results").hidden] = [report, !words.trim()];
  byId("figures").innerHTML = words;
  draw();
}

async function playtest() {
  const mine = {};
  setRunning(running ? null : mine);
  if (!running) return;
  [progress.max, progress.value] = [+field("finish", "games").value, 0];
  let answer = await askAbout("playtest");
  while (running === mine && answer && !answer.refusal) {
    progress.value = answer.played;
    showResults(answer.report, answer.words);
    answer = answer.token && (await ask("go-on", { token: answer.token }));
  }
  if (running !== mine) return;
  if (answer?.refusal) refuse(...answer.refusal);
  setRunning(null);
}

async function play() {
  const { link } = (await askAbout("play")) ?? {};
  // A browser may refuse a new tab so long after the press.
  if (link && !open(link)) location.assign(link);
}

/**
 * A button that is busy until its request is answered.
 * @param {string} id @param {() => Promise<void>} request
 */
function asks(id, request) {
  const button = document.getElementById(id);
  button?.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    await request().finally(() => (button.ariaBusy = null));
  });
}

asks("download", download);
asks("preview", showPicture);
asks("play", play);
byId("playtest").addEventListener("click", playtest);
field("finish", "name").addEventListener("input", () => {
  change({ board: { ...current().board, name: field("finish", "name").value } }, "name");
});

onChange(() => {
  const { board } = current();
  if (field("finish", "name").value !== board.name) field("finish", "name").value = board.name;
  const [before, now] = [checked, JSON.stringify(board)];
  if (now === before) return;
  checked = now;
  byId("check").setAttribute("aria-busy", "true");
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS);
  // A playtest holds only for the map that it was played on, whatever that is called.
  if (before && JSON.stringify({ ...JSON.parse(before), name: board.name }) !== now) {
    setRunning(null);
    if (!byId("results").hidden) showResults(null, "");
  }
});
