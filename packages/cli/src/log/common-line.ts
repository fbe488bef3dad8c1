import { type Entry, Fault, toStatus } from './entry.js';
import type { TimeReader } from './time.js';

/** Apache escapes a quote with a backslash; nginx writes `\x22`. */
const QUOTED = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;

const LINE = new RegExp(
  [
    // Apache's vhost_combined starts with the server's name and port.
    String.raw`^(?:[\w.-]+:\d+ (?=\S+ - ))?`,
    // The client chooses the user name, spaces and brackets included. Only its quotes are escaped.
    String.raw`([\w.:%-]{1,255}) \S+ (""|(?:[^"\\]|\\.){1,256}?) \[([^[\]]{1,40})\] `,
    String.raw`"(?:([A-Z]{1,12}) ([^ "\\]*))?(?=[ "\\]|(?<="))${QUOTED}" (\d{3}|-) (?:\d+|-)(?![^ ])`,
    // Referrer and agent; then X-Forwarded-For, in nginx's `main` format.
    `(?: "${QUOTED}" "${QUOTED}" "(${QUOTED})")?`,
  ].join(''),
  's',
);

const UNAUTHORIZED = 401;

/** Reads a line in the common or combined format. Whatever follows those fields is ignored. */
export function readCommonLine(line: string, times: TimeReader): Entry | Fault {
  const match = LINE.exec(line);
  if (match === null) return Fault.format;
  const time = times.read(match[3]);
  if (Number.isNaN(time)) return Fault.time;
  const peer = match[1] as string;
  if (peer === '-') return Fault.address;
  const user = match[2] as string;
  const status = toStatus(match[6]);
  // The name is logged even where the password was wrong, and a client must not choose its bucket.
  const isKnown = user !== '-' && user !== '""' && status !== UNAUTHORIZED;
  return {
    time,
    peer,
    forwarded: match[7] === '-' ? undefined : match[7],
    method: match[4],
    url: match[5],
    fields: isKnown ? { user } : undefined,
    ending: { status, durationMs: undefined },
  };
}
