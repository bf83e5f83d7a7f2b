// Ties the page's controls to the session.
import {drawBoard, listenToBoard, MOST_RANKS_IN_COLUMNS} from "./board.js";
import {button, field, find, html, part} from "./dom.js";
import {drawMatrix, listenToMatrix} from "./matrix.js";
import {COSTS, drawCode, drawControls, drawMessages, drawTrace, forNewMessages,
        PROPERTIES} from "./panels.js";
import {selectedMessages, selectionOf, selectionText, withChanges, withMessage, withoutSelected,
        withSharedMessage} from "./pattern.js";
import {ask, Refusal, Session} from "./session.js";
import {drawTimeline} from "./timeline.js";

/** @typedef {Partial<import("./panels.js").Trace> & {pattern?: Session["pattern"]}} Opened */

const COLUMNS_HINT = "Drag from circle to circle for an arrow, with Shift for the same data as " +
  "the sender's last (dashed). Drag round circles to select them.";
const MATRIX_HINT = "Drag to select senders and receivers. Double-click a cell for a message.";
const SWITCHES = ["nonblocking", "synchronous", "in_steps"];
const menu = find("menu", HTMLDialogElement), target = find("target", HTMLSelectElement);

/** @type {Session} */
let session;
let path = "", queue = Promise.resolve(), waiting = 0;
/** @type {(pattern: unknown) => void} */
let markExchange = () => {};

function draw() {
  const inColumns = session.pattern.ranks <= MOST_RANKS_IN_COLUMNS;
  find("board", SVGSVGElement).toggleAttribute("hidden", !inColumns);
  part("matrix").hidden = inColumns;
  part("hint").textContent = inColumns ? COLUMNS_HINT : MATRIX_HINT;
  drawControls(session, path);
  drawMessages(session, select);
  (inColumns ? drawBoard : drawMatrix)(session);
  drawTimeline(session);
  drawCode(session);
  markExchange(session.pattern);
}

/**
 * Actions take turns, so that each sees what the last one left. One may return news to show.
 * @param {() => Promise<string | void> | void} action
 */
function act(action) {
  document.body.setAttribute("aria-busy", String(++waiting > 0));
  /** @param {Error} error */
  const complain = error => tell(error.message, true);
  queue = queue.then(action).then(news => tell(news || "", false), complain)
    .then(draw).catch(complain)
    .finally(() => document.body.setAttribute("aria-busy", String(--waiting > 0)));
}

/** @type {(text: string, isError: boolean) => void} */
function tell(text, isError) {
  part("status").textContent = text;
  part("status").classList.toggle("error", isError);
}

/** @param {Session["selection"]} selection */
function select(selection) {
  act(() => {
    session.selection = selection;
    for (const key of PROPERTIES) delete field(key).dataset.edited;
  });
}

/** @type {import("./board.js").Gestures["link"]} */
function link(from, to, isShared) {
  act(() => session.edit((isShared ? withSharedMessage : withMessage)(
    session.pattern, {from, to: [to], ...forNewMessages})));
}

function unlink() {
  act(async () => {
    if (selectedMessages(session.pattern, session.selection).length)
      await session.edit(withoutSelected(session.pattern, session.selection));
  });
}

/** @param {string} text */
async function runCommand(text) {
  const {bytes, ...buffers} = forNewMessages, before = session.pattern.messages.length;
  const pattern = await session.ask("command", {text, bytes});
  await session.edit(withChanges(pattern, [...pattern.messages.keys()].slice(before), buffers));
  const {seed} = pattern.commands[pattern.commands.length - 1];
  return `Added ${text}${seed === undefined ? "" : ` (seed ${seed})`}`;
}

/** @param {Event} event */
function typeCommand(event) {
  event.preventDefault();
  const input = field("command"), text = input.value;
  act(async () => {
    try {
      const news = await runCommand(text);
      if (input.value === text) input.value = "";
      return news;
    } catch (error) {
      input.focus();
      if (error instanceof Refusal && error.column)
        input.setSelectionRange(error.column - 1, error.column - 1);
      throw error;
    }
  });
}

function openMenu() {
  act(() => {
    part("among").textContent = `Connect ${selectionText(session.selection)}`;
    if (!menu.open) menu.showModal();
  });
}

/** @param {string} shape */
function connect(shape) {
  menu.close();
  const words = shape === "shift" ? `${field("stride").value} shift` : shape;
  act(() => runCommand(`${selectionText(session.selection)}: ${words}`));
}

/**
 * Has a field's changes make an edit. It keeps refused text, until Escape is pressed in it. Enter
 * leaves the field, so that the next key is for the pattern.
 * @type {(id: string, apply: (value: string | number | undefined) => Promise<void>) => void}
 */
function onEntry(id, apply) {
  const input = field(id);
  let isEntered = false;
  input.oninput = () => (input.dataset.edited = "yes");
  input.onfocus = () => (isEntered = false);
  input.onkeydown = ({key}) => {
    isEntered = key === "Enter";
    if (isEntered && !input.dataset.edited) input.blur();
    if (key !== "Escape") return;
    delete input.dataset.edited;
    draw();
    input.blur();
  };
  input.onchange = () => {
    const value = input.type === "number" ? input.valueAsNumber : input.value.trim() || undefined;
    act(async () => {
      await apply(value);
      delete input.dataset.edited;
      if (isEntered) input.blur();
    });
  };
}

/** @param {Partial<import("./pattern.js").Message>} changes */
async function setProperties(changes) {
  const {pattern, selection} = session, chosen = selectedMessages(pattern, selection);
  if (chosen.length) {
    await session.edit(withChanges(pattern, chosen, changes));
    return;
  }
  const trial = {from: 0, to: [1], ...forNewMessages, ...changes};
  await session.ask("view", {pattern: {version: 1, ranks: 2, messages: [trial]}}).catch(error => {
    throw new Error(error.message.replace("messages[0].", ""));
  });
  Object.assign(forNewMessages, changes);
}

/** @param {Opened} opened */
async function adopt({pattern, exchanges, runs_left_out}) {
  /** @param {Session["pattern"]} chosen */
  const browse = async chosen => {
    const isSaved = session.saved === session.pattern;
    await session.edit(chosen);
    session.selection = selectionOf();
    // Looking through a trace is no edit.
    if (isSaved && exchanges) session.saved = chosen;
  };
  if (exchanges)
    markExchange = drawTrace({exchanges, runs_left_out}, one => act(() => browse(one.pattern)));
  const first = pattern || (exchanges && exchanges.length && exchanges[0].pattern);
  if (first && first !== session.pattern) await browse(first);
}

function openFile() {
  const [file] = Array.from(field("file").files || []);
  field("file").value = "";
  if (file)
    act(async () => {
      try {
        await adopt(await ask("open", file.slice(0, session.view.most_file_bytes + 1)));
      } catch (error) {
        throw new Error(`${file.name}: ${/** @type {Error} */ (error).message}`);
      }
      return `Opened ${file.name}`;
    });
}

function save() {
  // A field that is still being typed in counts first.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  act(async () => {
    const {backup} = await session.ask("save");
    session.saved = session.pattern;
    return `Saved ${path}${backup ? `; the earlier file is now ${backup}` : ""}`;
  });
}

/** @type {(what: string, name: string) => void} */
function exportFile(what, name) {
  act(async () => {
    // The pattern needs no server, so that it can be rescued without one.
    const text = what === "pattern" ? `${JSON.stringify(session.pattern)}\n`
                                    : await session.ask("export", {what});
    const href = URL.createObjectURL(new Blob([text]));
    html("a", {href, download: name}).click();
    URL.revokeObjectURL(href);
    return `Exported ${name}`;
  });
}

function codeOptions() {
  for (const id of SWITCHES) field(id).disabled = target.value !== "mpi";
  const switches = SWITCHES.map(id => [id, field(id).checked && !field(id).disabled]);
  return {target: target.value, ...Object.fromEntries(switches)};
}

const undo = () => act(() => session.travel(session.past, session.future));
const redo = () => act(() => session.travel(session.future, session.past));
const selectAll = () => select(selectionOf(Array(session.pattern.ranks).keys()));

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {"e": openMenu, "delete": unlink, "backspace": unlink, "ctrl z": undo, "ctrl y": redo,
              "ctrl shift z": redo, "ctrl a": selectAll, "ctrl s": save,
              "escape": () => select(selectionOf())};

/** @param {KeyboardEvent} event */
function press(event) {
  const control = event.ctrlKey || event.metaKey ? `ctrl ${event.shiftKey ? "shift " : ""}` : "";
  const key = control + event.key.toLowerCase();
  const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox" &&
    (event.target.value !== "" || !control);
  const item = menu.open && document.getElementById(`menu-${key}`);
  const action = menu.open ? item && (() => item.click())
                           : (!isTyping || key === "ctrl s") && KEYS[key];
  if (!action || event.altKey) return;
  event.preventDefault();
  action();
}

function listen() {
  listenToBoard(session, {link, select});
  listenToMatrix(session, {link, select});
  const clicks = {undo, redo, save, unlink, "expand": openMenu, "cancel": () => menu.close(),
                  "open": () => field("file").click(),
                  "export-pattern": () => exportFile("pattern", "pattern.json"),
                  "export-schedule": () => exportFile("schedule", "schedule.json"),
                  "export-code": () => exportFile("code", "exchange.c")};
  for (const [id, action] of Object.entries(clicks)) button(id).onclick = action;
  for (const item of Array.from(menu.querySelectorAll("button")))
    if (item.value) item.onclick = () => connect(item.value);
  for (const id of ["target", ...SWITCHES])
    part(id).onchange = () => act(() => session.show(session.pattern));
  onEntry("ranks", ranks => session.edit({...session.pattern, ranks: Number(ranks)}));
  for (const key of PROPERTIES) onEntry(key, value => setProperties({[key]: value}));
  for (const key of COSTS)
    onEntry(key, value =>
      session.edit({...session.pattern, network: {...session.pattern.network, [key]: value}}));
  part("typing").onsubmit = typeCommand;
  field("file").onchange = openFile;
  window.onkeydown = press;
  window.onresize = draw;
  window.onbeforeunload = event => {
    if (session.saved !== session.pattern) event.preventDefault();
  };
}

act(async () => {
  const start = await ask("start", {});
  const pattern = start.opened.pattern || {version: 1, ranks: start.opened.ranks, messages: []};
  path = start.path || "";
  session = new Session(pattern, await ask("view", {pattern, ...codeOptions()}), codeOptions);
  if (start.has_edits) session.saved = null;
  listen();
  await adopt(start.opened);
});
