import { readFileSync, type Stats, statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { PolicyFileError } from './file-error.js';

/** Parsing blocks the event loop, and takes longer the larger the file is. */
const MAX_BYTES = 1024 * 1024;

/** It drops a byte order mark. */
const utf8 = new TextDecoder('utf-8', { fatal: true });

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'There is no such file.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'The file is not UTF-8 text. Save it as UTF-8.',
};

function assertReadable(stats: Stats): void {
  if (!stats.isFile()) throw new Error('This is not a regular file.');
  if (stats.size > MAX_BYTES) throw new Error(`The file has ${stats.size} bytes. The most is ${MAX_BYTES}.`);
}

function unreadable(name: string, cause: unknown): PolicyFileError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  return new PolicyFileError('HEADGATE_INVALID_FILE', name, CAUSES[code] ?? message, { cause });
}

/** A file's text, at start-up. */
export function readTextSync(path: string): string {
  try {
    assertReadable(statSync(path));
    return utf8.decode(readFileSync(path));
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** A file's text or why there is none, without blocking requests. Errors call the file `name`. */
export async function readText(path: string, name: string): Promise<string | PolicyFileError> {
  try {
    assertReadable(await stat(path));
    return utf8.decode(await readFile(path));
  } catch (error) {
    return unreadable(name, error);
  }
}
