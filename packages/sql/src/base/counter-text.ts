import { State } from 'headgate/store';

/*
 * A counter is stored as a JSON array: `generation`, `lockedUntil`, `time`, `used`, `extra`, and then the pairs of
 * `entries`. The first number of a pair is stored as its distance from that of the pair before, or from `time`. That
 * makes a busy key's row half as long as `encodeState` would.
 */

/** How many numbers come before the entries. */
const FIELDS = 5;

type Numbers = [number, number, number, number, number, ...number[]];

const [OPEN, COMMA, CLOSE, MINUS, ZERO] = Buffer.from('[,]-0') as unknown as Numbers;
/** The most that one number takes, with its sign and its comma. */
const MAX_NUMBER_BYTES = 26;
/** Digits are written here, which is faster than joining strings. A longer log gets a buffer of its own. */
const scratch = Buffer.allocUnsafeSlow(4096);

/** Writes a counter as the value of its row. */
export function encodeCounter({ generation, lockedUntil, time, used, extra, entries }: State): string {
  const size = 1 + MAX_NUMBER_BYTES * (FIELDS + (entries?.length ?? 0));
  const bytes = size <= scratch.length ? scratch : Buffer.allocUnsafe(size);
  // It is written from the end, because division gives the last digit first.
  let start = size;
  if (entries !== undefined) {
    for (let at = entries.length - 2; at >= 0; at -= 2) {
      start = prepend(bytes, start, entries[at + 1] as number);
      start = prepend(
        bytes,
        start,
        (entries[at] as number) - (at === 0 ? time : (entries[at - 2] as number)),
      );
    }
  }
  start = prepend(bytes, start, extra);
  start = prepend(bytes, start, used);
  start = prepend(bytes, start, time);
  start = prepend(bytes, start, lockedUntil);
  start = prepend(bytes, start, generation);
  bytes[--start] = OPEN;
  bytes[size - 1] = CLOSE;
  return bytes.toString('latin1', start, size);
}

/** Writes a number and a comma so that they end at `end`, and gives where they begin. */
function prepend(bytes: Buffer, end: number, value: number): number {
  let start = end;
  bytes[--start] = COMMA;
  if (!Number.isSafeInteger(value)) {
    const text = String(value);
    return start - bytes.write(text, start - text.length, 'latin1');
  }
  let rest = Math.abs(value);
  do {
    const tenth = Math.floor(rest / 10);
    bytes[--start] = ZERO + (rest - tenth * 10);
    rest = tenth;
  } while (rest > 0);
  if (value < 0) bytes[--start] = MINUS;
  return start;
}

/** Reads a counter. One that is damaged reads as absent, so that it does not fail every call in its transaction. */
export function decodeCounter(text: string | undefined): State | undefined {
  const numbers = text === undefined ? undefined : parse(text);
  if (numbers === undefined) return undefined;
  const state = new State();
  [state.generation, state.lockedUntil, state.time, state.used, state.extra] = numbers;
  if (numbers.length === FIELDS) return state;
  const entries = numbers.slice(FIELDS);
  let previous = state.time;
  for (let at = 0; at < entries.length; at += 2) {
    previous += entries[at] as number;
    entries[at] = previous;
  }
  state.entries = entries;
  state.oldest = entries[0] as number;
  return state;
}

function parse(text: string): Numbers | undefined {
  try {
    const numbers = JSON.parse(text) as Numbers;
    const hasWholePairs = numbers.length >= FIELDS && (numbers.length - FIELDS) % 2 === 0;
    return hasWholePairs && numbers.every(Number.isFinite) ? numbers : undefined;
  } catch {
    return undefined;
  }
}
