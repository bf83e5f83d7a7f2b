// Edits of a pattern file. Each returns a new pattern, so that the old one can be undone to.

/**
 * @typedef {object} Message
 * @property {number} from
 * @property {number | number[]} to
 * @property {number} bytes
 * @property {boolean} [sum]
 * @property {string} [send_buffer]
 * @property {string} [receive_buffer]
 * @property {string} [array] in a trace
 *
 * @typedef {{latency: number, overhead: number, byte: number}} Network
 * @typedef {{ranks: number, messages: Message[], network?: Partial<Network>}} Pattern
 *
 * @typedef {object} Selection An arrow is selected if each side that has any ranks has its end.
 * @property {Set<number>} senders
 * @property {Set<number>} receivers
 * @property {number} [message] if only this one's arrows are meant
 */

/** @type {(senders?: Iterable<number>, receivers?: Iterable<number>) => Selection} */
export const selectionOf = (senders = [], receivers = []) =>
  ({senders: new Set(senders), receivers: new Set(receivers)});

/** @type {(a: Selection, b: Selection) => Selection} */
export const joined = (a, b) =>
  selectionOf([...a.senders, ...b.senders], [...a.receivers, ...b.receivers]);

/** @param {Selection} selection */
export const isEmpty = selection => !selection.senders.size && !selection.receivers.size;

/** @type {(selection: Selection, message: number, from: number, to: number) => boolean} */
export function selects(selection, message, from, to) {
  const {senders, receivers} = selection;
  return !isEmpty(selection) && (!senders.size || senders.has(from)) &&
    (!receivers.size || receivers.has(to)) &&
    (selection.message === undefined || selection.message === message);
}

/** @param {Message} message */
export const receiversOf = message => (Array.isArray(message.to) ? message.to : [message.to]);

/** @type {(pattern: Pattern, selection: Selection) => number[]} */
export const selectedMessages = ({messages}, selection) =>
  [...messages.keys()].filter(number => receiversOf(messages[number])
    .some(to => selects(selection, number, messages[number].from, to)));

/**
 * Ranks as they are typed, such as 1-5,7.
 * @param {Iterable<number>} ranks
 */
export function rangesText(ranks) {
  const sorted = [...ranks].sort((a, b) => a - b);
  return sorted.map((rank, i) => {
    if (sorted[i - 1] !== rank - 1) return i ? `,${rank}` : `${rank}`;
    return sorted[i + 1] === rank + 1 ? "" : `-${rank}`;
  }).join("");
}

/**
 * The start of a typed command. Ranks on one side only make a pattern among themselves.
 * @param {Selection} selection
 */
export function selectionText({senders, receivers}) {
  const sides = new Set([senders, receivers].filter(side => side.size).map(rangesText));
  return [...sides].join(" -> ") || "All";
}

/** @type {(pattern: Pattern, message: Message) => Pattern} */
export const withMessage = (pattern, message) =>
  ({...pattern, messages: [...pattern.messages, message]});

/** @type {(pattern: Pattern, numbers: Iterable<number>, changes: Partial<Message>) => Pattern} */
export function withChanges(pattern, numbers, changes) {
  const messages = [...pattern.messages];
  for (const number of numbers) messages[number] = {...messages[number], ...changes};
  return {...pattern, messages};
}

/**
 * Makes the new message's receiver one more of its sender's last message, if that has one.
 * @type {(pattern: Pattern, message: Message) => Pattern}
 */
export function withSharedMessage(pattern, message) {
  const last = pattern.messages.map(({from}) => from).lastIndexOf(message.from);
  if (last < 0) return withMessage(pattern, message);
  const to = [...receiversOf(pattern.messages[last]), ...receiversOf(message)];
  return withChanges(pattern, [last], {to});
}

/** @type {(pattern: Pattern, selection: Selection) => Pattern} */
export function withoutSelected(pattern, selection) {
  const messages = pattern.messages.map((message, number) => ({
    ...message,
    to: receiversOf(message).filter(to => !selects(selection, number, message.from, to)),
  }));
  return {...pattern, messages: messages.filter(({to}) => to.length)};
}
