// Photographs: reading one, and keeping a smaller copy in the browser's own storage.

import { change, current, photosInUse } from "./draft.js";
import { refuse, remark } from "./parts.js";

const MOST_MEGABYTES = 50;
const MOST_MEGAPIXELS = 120;
const LONGEST_KEPT = 3000;
const LONGEST_ON_THE_MAP = 1000;
const MARGIN = 0.12;
const CACHE = "everest-photographs";

/** @type {Map<string, string>} */
const addresses = new Map();

/** Where a kept photograph can be shown from, if the browser still has it. @param {string} id */
export async function addressOf(id) {
  if (!addresses.has(id)) {
    const kept = await window.caches?.match(id).catch(() => undefined);
    if (kept) addresses.set(id, URL.createObjectURL(await kept.blob()));
  }
  return addresses.get(id);
}

/** Put a file beneath the grid. @param {File} file */
export async function usePhoto(file) {
  if (file.size > MOST_MEGABYTES * 1e6) {
    const size = `${Math.ceil(file.size / 1e6)} MB, and the most is ${MOST_MEGABYTES}`;
    return refuse(`${file.name} is ${size}. Use a smaller copy.`);
  }
  const address = URL.createObjectURL(file);
  try {
    remark("Reading the photograph…");
    const image = await loaded(address);
    const megapixels = Math.ceil((image.width * image.height) / 1e6);
    if (megapixels <= MOST_MEGAPIXELS) return await keep(image, false);
    refuse(
      `${file.name} has ${megapixels} megapixels, and the most is ${MOST_MEGAPIXELS}. Use a smaller copy.`,
    );
  } catch {
    refuse(
      `This browser cannot read ${file.name} as a picture. Use a JPEG, a PNG or a screenshot of it.`,
    );
  } finally {
    URL.revokeObjectURL(address);
  }
}

/** Turn the photograph a quarter of the way round. */
export async function turnPhoto() {
  const address = await addressOf(current().photo?.id ?? "");
  if (address) await keep(await loaded(address), true);
}

/**
 * Load an image without decoding it, so that its size can be refused cheaply.
 * @param {string} src @returns {Promise<HTMLImageElement>}
 */
function loaded(src) {
  const image = new Image();
  return new Promise((resolve, onerror) =>
    Object.assign(image, { onload: () => resolve(image), onerror, src }),
  );
}

/** @param {HTMLImageElement} image @param {boolean} isTurned */
async function keep(image, isTurned) {
  const longest = Math.max(image.width, image.height);
  const scale = Math.min(LONGEST_KEPT / longest, 1);
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * scale));
  const canvas = isTurned ? new OffscreenCanvas(height, width) : new OffscreenCanvas(width, height);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  if (isTurned) pen.setTransform(0, 1, -1, 0, height, 0);
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, 0, 0, width, height);
  const copy = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 });

  const id = `/photograph-${Date.now()}`;
  addresses.set(id, URL.createObjectURL(copy));
  const isKept = await store(id, copy).then(
    () => true,
    () => false,
  );
  const size = [canvas.width, canvas.height].map(
    (side) => (side / scale / longest) * LONGEST_ON_THE_MAP,
  );
  const pins = current().grid.corners.map((cell) => {
    return { cell, at: cell.map((line, axis) => size[axis] * (line ? 1 - MARGIN : MARGIN)) };
  });
  change({ photo: { id, size, pins } });
  if (!isKept)
    refuse("This browser will not keep the photograph, so a reload would need it again.");
}

/** Keep a photograph, and drop those that no step needs. @param {string} id @param {Blob} copy */
async function store(id, copy) {
  const cache = await caches.open(CACHE);
  for (const key of await cache.keys()) {
    if (!photosInUse().includes(new URL(key.url).pathname)) await cache.delete(key);
  }
  await cache.put(id, new Response(copy));
}
