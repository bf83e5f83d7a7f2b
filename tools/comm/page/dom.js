// Makes and finds elements. Text only ever becomes a text node, never markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} '${id}'`);
  return found;
}

/** @param {string} id */
export const part = id => find(id, HTMLElement);
/** @param {string} id */
export const field = id => find(id, HTMLInputElement);
/** @param {string} id */
export const button = id => find(id, HTMLButtonElement);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes, ...children) =>
  furnish(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const SCROLL_EDGE = 12, MOST_SCROLL = 24;

/**
 * Scrolls a little if the pointer is at the frame's top or bottom, or past it.
 * @type {(frame: Element, event: PointerEvent) => void}
 */
function scrollTowards(frame, {clientY}) {
  const {top, bottom} = frame.getBoundingClientRect();
  const past =
    Math.max(0, clientY - bottom + SCROLL_EDGE) - Math.max(0, top + SCROLL_EDGE - clientY);
  frame.scrollTop += Math.sign(past) * Math.min(MOST_SCROLL, Math.ceil(Math.abs(past) / 3));
}

/**
 * Follows a drag that starts with `event`, and scrolls its parent to let it reach all of `surface`.
 * Places are relative to `surface`.
 * @param {Element} surface
 * @param {PointerEvent} event
 * @param {(x: number, y: number) => void} move
 * @param {(isDropped: boolean) => void} end
 */
export function followDrag(surface, event, move, end) {
  const listening = new AbortController();
  const options = {signal: listening.signal};
  let latest = event;
  /** @param {PointerEvent} moved */
  const follow = moved => move(...placeOf(surface, (latest = moved)));
  const scroll = () => {
    if (listening.signal.aborted) return;
    const frame = /** @type {Element} */ (surface.parentElement), before = frame.scrollTop;
    if (latest.clientY !== event.clientY) scrollTowards(frame, latest);
    if (frame.scrollTop !== before) follow(latest);
    requestAnimationFrame(scroll);
  };
  /** @param {PointerEvent} last */
  const finish = last => {
    listening.abort();
    follow(last);
    end(last.type === "pointerup");
  };
  window.addEventListener("pointermove", follow, options);
  window.addEventListener("pointerup", finish, options);
  window.addEventListener("pointercancel", finish, options);
  follow(event);
  scroll();
}

/** @type {(surface: Element, event: MouseEvent) => [number, number]} */
export function placeOf(surface, event) {
  const {left, top} = surface.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

const STEP_COLOURS = 8;

/** @param {number | undefined} step */
export const stepClass = step => (step === undefined ? "step" : `step-${step % STEP_COLOURS}`);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
