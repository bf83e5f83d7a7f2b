// The lists, the fields and the code.
import {button, counted, field, html, part} from "./dom.js";
import {isEmpty, rangesText, receiversOf, selectedMessages, selectionOf,
        selectionText} from "./pattern.js";

/**
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./pattern.js").Message} Message
 * @typedef {object} Exchange
 * @property {string} file
 * @property {number} line
 * @property {string} kind
 * @property {string} manner
 * @property {number} runs
 * @property {import("./pattern.js").Pattern} pattern
 * @typedef {{exchanges: Exchange[], runs_left_out?: number}} Trace
 */

const MOST_ROWS = 200;
const DEFAULT_BUFFERS = {send_buffer: "outgoing", receive_buffer: "incoming"};
export const PROPERTIES = /** @type {const} */ (["bytes", "send_buffer", "receive_buffer"]);
export const COSTS = /** @type {const} */ (["latency", "overhead", "byte"]);

/** What the fields give a new message. @type {Pick<Message, typeof PROPERTIES[number]>} */
export const forNewMessages = {bytes: 1024};

/** @type {(id: string, value: unknown) => void} */
function fill(id, value) {
  // What is being typed, or has just been refused, stays for its author to finish.
  if (!field(id).dataset.edited) field(id).value = value === undefined ? "" : String(value);
}

/** @type {(messages: Partial<Message>[]) => void} */
function fillProperties(messages) {
  for (const key of PROPERTIES) {
    const values = new Set(messages.map(message => message[key]));
    fill(key, values.size === 1 ? messages[0][key] : undefined);
    field(key).placeholder = values.size > 1 ? "several" : {bytes: "", ...DEFAULT_BUFFERS}[key];
  }
}

/** @type {(message: Message, number: number, isSelected: boolean) => HTMLElement} */
function messageRow(message, number, isSelected) {
  const {send_buffer: source, receive_buffer: target} = {...DEFAULT_BUFFERS, ...message};
  return html("button", {class: isSelected ? "row selected" : "row"},
              html("small", {}, `#${number}`),
              html("b", {}, `${message.from} → ${rangesText(receiversOf(message))}`),
              html("small", {}, `${source || DEFAULT_BUFFERS.send_buffer} ` +
                `${message.sum ? "adds to" : "→"} ${target || DEFAULT_BUFFERS.receive_buffer}`),
              html("span", {}, counted(message.bytes, "byte")));
}

/** @type {(session: Session, select: import("./board.js").Gestures["select"]) => void} */
export function drawMessages({pattern, selection}, select) {
  const {messages} = pattern, chosen = selectedMessages(pattern, selection);
  // A click in the list leaves the list as it is.
  const narrows = chosen.length && (selection.message === undefined || chosen[0] >= MOST_ROWS);
  const listed = narrows ? chosen : [...messages.keys()];
  const marked = new Set(chosen);
  part("messages").replaceChildren(...listed.slice(0, MOST_ROWS).map(number => {
    const message = messages[number], row = messageRow(message, number, marked.has(number));
    row.onclick = () =>
      select({...selectionOf([message.from], receiversOf(message)), message: number});
    return row;
  }));
  if (listed.length > MOST_ROWS)
    part("messages").append(html("p", {class: "more"},
                                 `and ${listed.length - MOST_ROWS} more; select ranks for theirs`));
  fillProperties(chosen.length ? chosen.map(number => messages[number]) : [forNewMessages]);
  part("scope").textContent = chosen.length
    ? `${chosen.length} of ${messages.length} selected`
    : `${messages.length}; the fields are for new ones`;
  part("selected").textContent = isEmpty(selection) ? "" : selectionText(selection);
  button("unlink").disabled = !chosen.length;
}

/** @type {(session: Session, path: string) => void} */
export function drawControls({pattern, view, saved, past, future}, path) {
  fill("ranks", pattern.ranks);
  for (const key of COSTS) fill(key, view.network[key]);
  button("undo").disabled = !past.length;
  button("redo").disabled = !future.length;
  part("path").textContent = pattern === saved ? path : `${path} (not saved)`;
  document.title = `${path} - acc-comm`;
}

let shownCode = "";

/** @param {Session} session */
export function drawCode({view: {code}}) {
  if (code === shownCode) return;
  shownCode = code;
  const pieces = code.split(/(\/\*[^]*?\*\/)/).map((text, i) =>
    html("span", i % 2 ? {class: "comment"} : {}, text));
  part("code").replaceChildren(...pieces);
  // The steps come after the helpers, and are what an edit changes.
  const start = pieces.findIndex(piece => String(piece.textContent).startsWith("\nvoid exchange("));
  part("code").scrollTop = start > 0 ? pieces[start - 1].offsetTop - 8 : 0;
}

/** @param {Exchange} exchange */
function arraysText({pattern}) {
  /** @type {Map<string | undefined, number>} */
  const totals = new Map();
  for (const message of pattern.messages)
    totals.set(message.array,
               (totals.get(message.array) || 0) + message.bytes * receiversOf(message).length);
  return [...totals].map(([array, bytes]) => `${array}: ${counted(bytes, "byte")}`).join(", ");
}

/**
 * @param {Trace} trace
 * @param {(exchange: Exchange) => void} choose
 * @returns {(pattern: unknown) => void} marks the exchange that has this pattern
 */
export function drawTrace({exchanges, runs_left_out: leftOut}, choose) {
  const rows = exchanges.map(exchange => {
    const {file, line, kind, manner, runs} = exchange;
    const row = html("button", {class: "row"}, html("b", {}, `${file}:${line}`),
                     html("span", {}, arraysText(exchange)),
                     html("small", {}, `${kind} (${manner}), ${counted(runs, "time")}`));
    row.onclick = () => choose(exchange);
    return row;
  });
  part("exchanges").replaceChildren();
  for (const row of rows) part("exchanges").append(row);
  if (leftOut || !rows.length)
    part("exchanges").append(html("p", {class: "more"}, leftOut
      ? `The trace had no room for ${leftOut} more.` : "The ranks of this run exchanged nothing."));
  part("trace").hidden = false;
  /** @type {HTMLElement} */ (part("trace").parentElement).classList.add("traced");
  return pattern =>
    rows.forEach((row, i) => row.classList.toggle("selected", exchanges[i].pattern === pattern));
}
