// Talking to the server. Every address is relative, so the page works under any prefix.

/**
 * @typedef {object} Bar What the bar says and offers, and what the map shows with it.
 * @property {string} words
 * @property {string} choices
 * @property {string | null} confirm The control that Confirm would press.
 * @property {string[]} taps
 * @property {string} highlights
 * @property {Record<string, string>} lit
 * @property {boolean} is_open Whether further taps would add to the move.
 * @property {boolean} is_instant Whether it needs no Confirm, as it only plans something.
 *
 * @typedef {{mode: string, at?: number, mistake?: number}} Viewpoint Where the reader is looking.
 *
 * @typedef {object} Study What is shown in place of the game, while the reader thinks.
 * @property {Viewpoint} viewpoint
 * @property {Record<string, string>} regions
 * @property {Record<string, string>} names
 * @property {Bar} bar
 * @property {number[] | null} revisions
 *
 * @typedef {object} View
 * @property {number} version
 * @property {number} revision
 * @property {string} title
 * @property {boolean} is_due
 * @property {Record<string, string>} regions
 * @property {Record<string, string>} names
 * @property {string[]} log
 * @property {number} unseen
 * @property {boolean} has_earlier
 * @property {Bar} bar
 * @property {string} aids
 * @property {string} lesson
 *
 * @typedef {{era: string, is_member: boolean, regions: Record<string, string>}} Own
 *
 * @typedef {object} Answer
 * @property {Bar | null} [bar]
 * @property {string | null} [reading]
 * @property {string | null} [remark]
 * @property {boolean} [is_refusal]
 * @property {number | null} [seat]
 * @property {Study | null} [study]
 * @property {boolean} [is_leaving]
 * @property {boolean} [is_unreachable] Whether the request itself failed.
 */

const PATIENCE_MS = 35_000;

/** The server said no, in words that can be shown. */
export class Refusal extends Error {
  /** @param {string} words @param {number} status */
  constructor(words, status) {
    super(words);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string | number>} query
 * @param {RequestInit} options
 */
async function request(path, query, options) {
  const search = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, `${value}`]));
  const seat = new URLSearchParams(location.search).get("seat");
  if (seat) search.set("seat", seat);
  const response = await fetch(`${path}?${search}`, {
    signal: AbortSignal.timeout(PATIENCE_MS),
    ...options,
  });
  if (response.ok) return response.json();
  // Anything else is a proxy's own page.
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  const words = isOurs ? await response.text() : "";
  throw words ? new Refusal(words, response.status) : new Error(response.statusText);
}

/** @param {string} path @param {object} body */
export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return request(path, {}, { method: "POST", headers, body: JSON.stringify(body) });
}

/** @param {number} story How many steps of the log. @returns {Promise<[View, Own]>} */
export function fetchView(story) {
  return request("view", story ? { story } : {}, {});
}

/**
 * Wait until the game is past a version, or for 25 seconds.
 * @param {number} version @param {AbortController} stop @returns {Promise<number>}
 */
export async function waitForChange(version, stop) {
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  try {
    return await request("wait", { version }, { signal: stop.signal });
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Make a request. A failure becomes a refusal like any other.
 * @param {string} path @param {object} body @returns {Promise<Answer>}
 */
export async function ask(path, body) {
  try {
    return await post(path, body);
  } catch (error) {
    const lost = path === "press" ? "If that went through, the log will show it." : "Try again.";
    const words = error instanceof Refusal ? error.message : `I cannot reach the server. ${lost}`;
    return { remark: paragraph(words), is_refusal: true, is_unreachable: true };
  }
}

/** Plain text as HTML. @param {string} text @param {string} [kind] */
export function paragraph(text, kind = "") {
  return Object.assign(document.createElement("p"), { textContent: text, className: kind }).outerHTML;
}
