// The schedule along the model's time axis: a row for each sender or, if those are too many, for
// each step.
import {counted, find, html, part, stepClass, svg} from "./dom.js";
import {selects} from "./pattern.js";

/**
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./session.js").Span & {row: number, kind: string, label: string,
 *                                          title: string}} Bar
 */

const LEFT = 64, RIGHT = 28, TOP = 22, LEAST_PITCH = 14, MOST_PITCH = 30, LETTER_WIDTH = 7;
const MOST_IN_THE_LEGEND = 16;
const timeline = find("timeline", SVGSVGElement);

/** @param {number} nanoseconds */
function timeText(nanoseconds) {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(nanoseconds) / 3)));
  const rounded = Number((nanoseconds / 1000 ** power).toPrecision(3));
  return `${rounded} ${["ns", "µs", "ms", "s"][power]}`;
}

/** @param {number} stride */
const shiftText = stride => (stride ? `: shift ${stride > 0 ? "+" : "−"}${Math.abs(stride)}` : "");

/** @type {(session: Session) => Bar[]} */
function barsOfSends({pattern, view, selection}) {
  const chosen = view.sends.map(({message, to}) =>
    selects(selection, message, pattern.messages[message].from, to));
  const dims = chosen.includes(true);
  return view.sends.map(({step, message, from, to, start, end}, i) => {
    const source = pattern.messages[message].from;
    return {start, end, row: from, kind: stepClass(step) + (dims && !chosen[i] ? " dimmed" : ""),
            label: source === from ? `→ ${to}` : `${source}’s → ${to}`,
            title: `step ${step + 1}: message ${message}, ${from} → ${to}`};
  });
}

/** @type {(session: Session) => Bar[]} */
const barsOfSteps = ({view}) => view.steps.map(({start, end, sends, stride}, step) =>
  ({start, end, row: step, kind: stepClass(step), label: counted(sends, "send"),
    title: `step ${step + 1}${shiftText(stride)}, ${counted(sends, "send")}`}));

/** @type {(total: number, x: (time: number) => number, height: number) => SVGElement[]} */
function drawAxis(total, x, height) {
  const decade = 10 ** Math.floor(Math.log10(total / 6));
  const gap = decade * ([1, 2, 5].find(factor => factor * decade >= total / 6) || 10);
  return Array.from({length: Math.floor(total / gap) + 1}, (_, i) => i * gap).flatMap(time =>
    [svg("line", {x1: x(time), x2: x(time), y1: TOP - 3, y2: height}),
     svg("text", {class: "tick", x: x(time), y: TOP / 2}, time ? timeText(time) : "0")]);
}

/** @type {(bars: Bar[], names: string[], total: number) => void} */
function drawBars(bars, names, total) {
  const frame = /** @type {HTMLElement} */ (timeline.parentElement);
  const pitch =
    Math.max(LEAST_PITCH, Math.min(MOST_PITCH, (frame.clientHeight - TOP - 1) / names.length));
  const height = TOP + pitch * names.length;
  timeline.style.height = `${height}px`;
  const scale = (frame.clientWidth - LEFT - RIGHT) / total;
  /** @param {number} time */
  const x = time => LEFT + time * scale;
  /** @param {number} row */
  const y = row => TOP + pitch * (row + 0.5);
  timeline.replaceChildren(
    ...drawAxis(total, x, height),
    ...names.map((name, row) => svg("text", {class: "name", x: LEFT - 8, y: y(row)}, name)),
    ...bars.map(({start, end, row, kind, label, title}) => {
      const width = Math.max(1, (end - start) * scale - 1);
      return svg("g", {class: `bar ${kind}`},
                 svg("title", {}, `${title}, ${timeText(start)} to ${timeText(end)}`),
                 svg("rect", {x: x(start), y: y(row - 0.44), width, height: 0.88 * pitch, rx: 3}),
                 svg("text", {x: x((start + end) / 2), y: y(row)},
                     width > LETTER_WIDTH * label.length ? label : ""));
    }));
}

/** @param {Session} session */
export function drawTimeline(session) {
  const {summary, steps, sends, step_count: count} = session.view;
  const {in_steps: inSteps, at_once: atOnce} = summary.nanoseconds;
  part("summary").textContent = `${counted(count, "step")}, lower bound ${summary.lower_bound}` +
    (summary.collective ? `; one collective: ${summary.collective}` : "") +
    (steps.length < count ? `; the first ${steps.length} are shown` : "");
  part("times").textContent = `${timeText(inSteps)} in steps, ${timeText(atOnce)} at once`;
  part("legend").replaceChildren(...steps.slice(0, MOST_IN_THE_LEGEND).map(({stride}, step) =>
    html("span", {class: stepClass(step)}, `■ step ${step + 1}${shiftText(stride)}`)));
  const total = Math.max(1, ...steps.map(({end}) => end));
  if (!count)
    timeline.replaceChildren();
  else if (sends.length)
    drawBars(barsOfSends(session),
             Array.from({length: session.pattern.ranks}, (_, rank) => `rank ${rank}`), total);
  else
    drawBars(barsOfSteps(session), steps.map((_, step) => `step ${step + 1}`), total);
}
