import { readCommonLine } from './common-line.js';
import { Fault, type Reading } from './entry.js';
import { type JsonLayout, JsonLineReader } from './json-line.js';
import { TimeReader } from './time.js';

/** Four times the headers that Node accepts by default, with room for their escapes. */
export const MAX_LINE_LENGTH = 128 * 1024;

/** Reads one log's lines, in whichever format each is. It takes them trimmed, and never throws. */
export function lineReader(layout: JsonLayout): (line: string) => Reading {
  const times = new TimeReader();
  const json = new JsonLineReader(layout, times);
  return (line: string): Reading => {
    if (line.length > MAX_LINE_LENGTH) return Fault.long;
    const reading = line[0] === '{' ? json.read(line) : readCommonLine(line, times);
    return typeof reading === 'string' && line.includes('\0') ? Fault.binary : reading;
  };
}
