// Senders and receivers as two columns of circles, with an arrow for each pair that communicates.
import {counted, find, followDrag, part, placeOf, stepClass, svg} from "./dom.js";
import {isEmpty, joined, receiversOf, selectionOf, selects} from "./pattern.js";

/**
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./pattern.js").Selection} Selection
 * @typedef {object} Gestures
 * @property {(from: number, to: number, isShared: boolean) => void} link
 * @property {(selection: Selection) => void} select
 * @typedef {{from: number, to: number, count: number, bytes: number, isShared: boolean,
 *            isSelected: boolean, step?: number}} Arrow
 */

export const MOST_RANKS_IN_COLUMNS = 64;
const TOP = 26, LEAST_PITCH = 21, MOST_PITCH = 56, LEAST_DRAG = 4;
const board = find("board", SVGSVGElement);

/** @param {number} ranks */
function layOut(ranks) {
  const {clientWidth, clientHeight} = part("stage");
  const pitch = Math.max(LEAST_PITCH, Math.min(MOST_PITCH, (clientHeight - TOP - 2) / ranks));
  return {
    columns: [0.17 * clientWidth, 0.83 * clientWidth],
    radius: Math.min(14, pitch / 2 - 1),
    height: Math.max(clientHeight, TOP + pitch * ranks),
    y: (/** @type {number} */ rank) => TOP + pitch * (rank + 0.5),
  };
}
/** @typedef {ReturnType<typeof layOut>} Layout */

/** @param {Session} session */
function listArrows({pattern, view, selection}) {
  const steps = new Map(view.sends.map(({message, to, step}) => [`${message} ${to}`, step]));
  /** @type {Map<number, Arrow>} */
  const arrows = new Map();
  pattern.messages.forEach((message, number) => {
    const {from} = message, receivers = receiversOf(message);
    for (const to of receivers) {
      const key = from * pattern.ranks + to;
      const arrow = arrows.get(key) || {from, to, count: 0, bytes: 0, isShared: false,
                                        isSelected: false, step: steps.get(`${number} ${to}`)};
      arrow.count++;
      arrow.bytes += message.bytes;
      if (receivers.length > 1) arrow.isShared = true;
      if (selects(selection, number, from, to)) arrow.isSelected = true;
      arrows.set(key, arrow);
    }
  });
  return [...arrows.values()];
}

/** @type {(layout: Layout, arrow: Arrow, isDimmed: boolean) => SVGElement} */
function drawArrow({columns, radius, y}, arrow, isDimmed) {
  const across = columns[1] - columns[0], down = y(arrow.to) - y(arrow.from);
  const tip = Math.hypot(across, down) - radius - 2, line = `M${radius} 0H${tip - 7}`;
  const turn = Math.atan2(down, across) * 180 / Math.PI;
  const kinds = [stepClass(arrow.step), arrow.isShared ? "shared" : "", isDimmed ? "dimmed" : ""];
  return svg("g", {"class": `arrow ${kinds.join(" ")}`, "data-from": arrow.from,
                   "data-to": arrow.to,
                   "transform": `translate(${columns[0]} ${y(arrow.from)}) rotate(${turn})`},
             svg("title", {}, `${arrow.from} → ${arrow.to}: ${counted(arrow.count, "message")}, ` +
                              counted(arrow.bytes, "byte")),
             svg("path", {class: "reach", d: line}), svg("path", {class: "shaft", d: line}),
             svg("path", {d: `M${tip} 0l-8 -3v6z`}));
}

/** @type {(layout: Layout, side: number, ranks: number, chosen: Set<number>) => SVGElement[]} */
function drawColumn({columns, radius, y}, side, ranks, chosen) {
  const x = columns[side];
  return [svg("text", {x, y: TOP / 2 + 2}, side ? "receivers" : "senders"),
          ...Array.from({length: ranks}, (_, rank) =>
            svg("g", {"class": chosen.has(rank) ? "rank selected" : "rank", "data-side": side,
                      "data-rank": rank},
                svg("circle", {cx: x, cy: y(rank), r: radius}),
                svg("text", {x, y: y(rank)}, String(rank))))];
}

/** @param {Session} session */
export function drawBoard(session) {
  const {pattern: {ranks}, selection} = session;
  // The height decides whether there is a scroll bar, and so the width.
  board.style.height = `${layOut(ranks).height}px`;
  const layout = layOut(ranks), arrows = listArrows(session);
  const dims = arrows.some(arrow => arrow.isSelected);
  board.replaceChildren(...arrows.map(arrow => drawArrow(layout, arrow, dims && !arrow.isSelected)),
                        ...drawColumn(layout, 0, ranks, selection.senders),
                        ...drawColumn(layout, 1, ranks, selection.receivers));
}

/** @type {(session: Session, box: number[]) => Selection} */
function ranksIn({pattern: {ranks}}, [x0, y0, x1, y1]) {
  const {columns, radius, y} = layOut(ranks);
  /** @type {(at: number, a: number, b: number) => boolean} */
  const touches = (at, a, b) => Math.min(a, b) - radius <= at && at <= Math.max(a, b) + radius;
  const rows = [...Array(ranks).keys()].filter(rank => touches(y(rank), y0, y1));
  return selectionOf(...columns.map(x => (touches(x, x0, x1) ? rows : [])));
}

/** @type {(session: Session, gestures: Gestures, event: PointerEvent) => void} */
function drag(session, gestures, event) {
  const [x0, y0] = placeOf(board, event), start = ranksIn(session, [x0, y0, x0, y0]);
  const arrow = event.target instanceof Element && event.target.closest(".arrow");
  const sketch = svg("path", {class: "sketch"});
  let x = x0, y = y0;
  board.append(sketch);
  followDrag(board, event, (...place) => {
    [x, y] = place;
    sketch.setAttribute("d", `M${x0} ${y0}${isEmpty(start) ? `H${x}V${y}H${x0}z` : `L${x} ${y}`}`);
  }, isDropped => {
    sketch.remove();
    if (!isDropped) return;
    const ends = joined(start, ranksIn(session, [x, y, x, y]));
    const [from] = ends.senders, [to] = ends.receivers;
    if (!isEmpty(start) && from !== undefined && to !== undefined) {
      gestures.link(from, to, event.shiftKey);
      return;
    }
    const isClick = Math.hypot(x - x0, y - y0) < LEAST_DRAG;
    const chosen = isClick && isEmpty(start) && arrow
      ? selectionOf([Number(arrow.getAttribute("data-from"))],
                    [Number(arrow.getAttribute("data-to"))])
      : ranksIn(session, [x0, y0, x, y]);
    gestures.select(event.shiftKey ? joined(session.selection, chosen) : chosen);
  });
}

/** @type {(session: Session, gestures: Gestures) => void} */
export function listenToBoard(session, gestures) {
  board.addEventListener("pointerdown", event => {
    if (event.button === 0) drag(session, gestures, event);
  });
}
