// Many ranks as a matrix: a row for each sender, a column for each receiver, darker for more bytes.
// Where ranks outnumber pixels, neighbours share a cell.
import {find, followDrag, part, placeOf} from "./dom.js";
import {joined, receiversOf, selectionOf} from "./pattern.js";

/**
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./board.js").Gestures} Gestures
 */

const MARGIN = 40, EDGE = 16, LEAST_SIDE = 200, LEAST_CELL = 2;
const canvas = find("matrix", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

function sideLength() {
  const {clientWidth, clientHeight} = part("stage");
  return Math.max(LEAST_SIDE, Math.min(clientWidth, clientHeight) - MARGIN - EDGE);
}

/** @param {string} name */
const colour = name => getComputedStyle(canvas).getPropertyValue(name);

/** @type {(pattern: import("./pattern.js").Pattern, side: number) => void} */
function drawCells({ranks, messages}, side) {
  const cells = Math.min(ranks, Math.floor(side / LEAST_CELL)), size = side / cells;
  /** @param {number} rank */
  const cellOf = rank => Math.floor(rank * cells / ranks);
  const weights = new Float64Array(cells * cells);
  for (const message of messages)
    for (const to of receiversOf(message))
      weights[cellOf(message.from) * cells + cellOf(to)] += message.bytes + 1;
  const most = weights.reduce((a, b) => Math.max(a, b));
  pen.fillStyle = colour("--accent");
  weights.forEach((weight, cell) => {
    if (!weight) return;
    pen.globalAlpha = 0.35 + 0.65 * weight / most;
    pen.fillRect(cell % cells * size, Math.floor(cell / cells) * size, size, size);
  });
}

/** @type {(ranks: number, side: number) => void} */
function drawAxes(ranks, side) {
  pen.globalAlpha = 1;
  pen.fillStyle = pen.strokeStyle = colour("--faint");
  pen.strokeRect(-0.5, -0.5, side + 1, side + 1);
  pen.font = "11px sans-serif";
  pen.textAlign = "center";
  for (const [name, turn] of /** @type {const} */ ([["receivers", 0], ["senders", -1]])) {
    pen.save();
    pen.rotate(turn * Math.PI / 2);
    const length = turn ? -side : side;
    pen.fillText(name, length / 2, -22);
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      const rank = Math.min(ranks - 1, Math.round(share * ranks));
      pen.fillText(String(rank), length * (rank + 0.5) / ranks, -6);
    }
    pen.restore();
  }
}

/** @type {(session: Session, selection?: import("./pattern.js").Selection) => void} */
export function drawMatrix({pattern, selection: current}, selection = current) {
  const side = sideLength(), whole = MARGIN + side + EDGE, pitch = side / pattern.ranks;
  canvas.width = canvas.height = Math.round(whole * devicePixelRatio);
  canvas.style.width = `${whole}px`;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(MARGIN, MARGIN);
  pen.fillStyle = colour("--tint");
  for (const rank of selection.senders) pen.fillRect(0, rank * pitch, side, pitch + 1);
  for (const rank of selection.receivers) pen.fillRect(rank * pitch, 0, pitch + 1, side);
  drawCells(pattern, side);
  drawAxes(pattern.ranks, side);
}

/** @type {(session: Session, gestures: Gestures) => void} */
export function listenToMatrix(session, gestures) {
  /** @param {number} place */
  const rankAt = place => {
    const {ranks} = session.pattern;
    return Math.max(0, Math.min(ranks - 1, Math.floor((place - MARGIN) / sideLength() * ranks)));
  };
  /** @type {(a: number, b: number) => number[]} */
  const between = (a, b) => Array.from({length: Math.abs(a - b) + 1}, (_, i) => Math.min(a, b) + i);

  canvas.addEventListener("pointermove", event => {
    const [to, from] = placeOf(canvas, event).map(rankAt);
    canvas.title = `${from} → ${to}`;
  });
  canvas.addEventListener("dblclick", event => {
    const [to, from] = placeOf(canvas, event).map(rankAt);
    gestures.link(from, to, event.shiftKey);
  });
  canvas.addEventListener("pointerdown", event => {
    if (event.button !== 0) return;
    const [to, from] = placeOf(canvas, event).map(rankAt);
    const kept = event.shiftKey ? session.selection : selectionOf();
    let chosen = kept;
    followDrag(canvas, event, (x, y) => {
      chosen = joined(kept, selectionOf(between(from, rankAt(y)), between(to, rankAt(x))));
      drawMatrix(session, chosen);
    }, isDropped => gestures.select(isDropped ? chosen : session.selection));
  });
}
