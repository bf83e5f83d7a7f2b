// The pattern and its history. acc-comm checks and schedules each edit before it counts, so a
// refused one changes nothing.
import {selectionOf} from "./pattern.js";

/**
 * @typedef {import("./pattern.js").Pattern} Pattern
 * @typedef {{start: number, end: number}} Span in nanoseconds
 *
 * @typedef {object} View
 * @property {{lower_bound: number, collective: string | null,
 *             nanoseconds: {in_steps: number, at_once: number}}} summary
 * @property {number} step_count
 * @property {(Span & {sends: number, stride: number})[]} steps the first ones
 * @property {(Span & {step: number, message: number, from: number, to: number})[]} sends
 *   all of them, or none if they are too many to draw
 * @property {string} code
 * @property {number} most_file_bytes
 * @property {import("./pattern.js").Network} network
 */

const MOST_UNDOS = 200;

export class Refusal extends Error {
  /** @param {{error: string, column: number}} answer */
  constructor({error, column}) {
    super(error);
    this.column = column;
  }
}

/**
 * @param {string} action
 * @param {object} request
 * @returns {Promise<any>}
 */
export async function ask(action, request) {
  const body = request instanceof Blob ? request : JSON.stringify(request);
  const response = await fetch(action, {method: "POST", body}).catch(() => null);
  if (!response || response.status === 403)
    throw new Error("acc-comm has stopped. Export the pattern to keep your edits.");
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

export class Session {
  /**
   * @param {Pattern} pattern
   * @param {View} view
   * @param {() => object} codeOptions
   */
  constructor(pattern, view, codeOptions) {
    this.pattern = pattern;
    this.view = view;
    this.codeOptions = codeOptions;
    /** @type {Pattern | null} */
    this.saved = pattern;
    this.selection = selectionOf();
    /** @type {Pattern[]} */
    this.past = [];
    /** @type {Pattern[]} */
    this.future = [];
  }

  /**
   * @param {string} action
   * @param {object} [more]
   */
  ask(action, more) {
    return ask(action, {pattern: this.pattern, ...this.codeOptions(), ...more});
  }

  /** @param {Pattern} pattern */
  async show(pattern) {
    this.view = await this.ask("view", {pattern});
    if (pattern.ranks !== this.pattern.ranks ||
        pattern.messages.length !== this.pattern.messages.length)
      this.selection = selectionOf();
    this.pattern = pattern;
  }

  /** @param {Pattern} pattern */
  async edit(pattern) {
    const before = this.pattern;
    await this.show(pattern);
    this.past = [...this.past, before].slice(-MOST_UNDOS);
    this.future = [];
  }

  /**
   * Undoes or redoes.
   * @param {Pattern[]} from
   * @param {Pattern[]} to
   */
  async travel(from, to) {
    if (!from.length) return;
    const before = this.pattern;
    await this.show(from[from.length - 1]);
    from.pop();
    to.push(before);
  }
}
