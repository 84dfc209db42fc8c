// What the editor's scripts share: the page's elements, its remarks, and asking the server.

import { Refusal, post } from "../server.js";

/**
 * @typedef {object} Facts
 * @property {import("./board.js").Board | null} board The one that the command was given.
 * @property {string} run Differs each time that the server is started.
 * @property {number} longestEdge
 * @property {number} mostCities
 * @property {number} mostBytes
 * @property {number} deathZoneAbove
 * @property {string[]} coloured The kinds of city that have colours, and may have a number.
 * @property {Record<string, number>} cubes What each kind usually starts with.
 * @property {Record<string, string>} kinds
 * @property {Record<string, number[]>} inks
 * @property {Record<string, string>} letters
 */

const MOST_LINES = 6;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Facts} */
export const facts = JSON.parse(byId("facts").textContent ?? "");

/** A form's control, or its group of radio buttons. @param {string} form @param {string} name */
export function field(form, name) {
  const { elements } = /** @type {HTMLFormElement} */ (byId(form));
  return /** @type {HTMLInputElement} */ (elements.namedItem(name));
}

/** @param {string} tag @param {string} textContent */
export function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

/** Say something over the map, until the next thing is done. @param {string} [words] */
export function remark(words) {
  byId("remark").replaceChildren(...(words ? [element("p", words)] : []));
}

/** Say why something was not done. @param {...string} lines */
export function refuse(...lines) {
  const more = lines.length - MOST_LINES;
  const shown = more > 1 ? [...lines.slice(0, MOST_LINES), `…and ${more} more.`] : lines;
  byId("remark").replaceChildren(...shown.map((line) => element("p", line, "refusal")));
}

/**
 * Make a request. A failure becomes a refusal like any other.
 * @param {string} path @param {object} body
 * @returns {Promise<{refusal?: string[]} & Record<string, any>>}
 */
export async function ask(path, body) {
  try {
    return await post(path, body);
  } catch (error) {
    const lost = "I cannot reach the server. Your draft is kept in this browser.";
    return { refusal: [error instanceof Refusal ? error.message : lost] };
  }
}
