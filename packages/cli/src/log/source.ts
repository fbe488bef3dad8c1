import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { HeadgateError } from 'headgate';
import { MAX_LINE_LENGTH } from './line-reader.js';

const GZIP_MAGIC = 0x1f8b;
/** Few reads, but a string that V8 still keeps among its small, short-lived objects. */
const CHUNK_BYTES = 120 * 1024;

function unreadable(name: string, cause: unknown): HeadgateError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const problem = code === 'ENOENT' ? 'There is no such file.' : message;
  return new HeadgateError('HEADGATE_INVALID_FILE', `${name}: ${problem}`, { cause });
}

/** The command has nothing else to do meanwhile, and a stream would spend more on passing between threads. */
function* chunksOf(path: string): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const size = readSync(file, chunk);
      if (size === 0) return;
      yield chunk.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}

/** One log: a file or standard input, gzipped or not, as batches of lines. */
export class LogSource {
  readonly name: string;
  /** In bytes. Absent for a pipe. */
  readonly size: number | undefined;
  bytesRead = 0;
  /** Whether its gzip data ended early or was damaged. */
  brokeOff = false;
  readonly #chunks: AsyncIterable<Buffer> | Iterable<Buffer>;

  /** `path` is `-` for `stdin`. Throws at once for a file that is not there. */
  constructor(path: string, stdin: Readable) {
    this.name = path === '-' ? 'standard input' : path;
    this.#chunks = path === '-' ? stdin : chunksOf(path);
    try {
      const stats = path === '-' ? undefined : statSync(path);
      this.size = stats?.isFile() ? stats.size : undefined;
    } catch (error) {
      throw unreadable(this.name, error);
    }
  }

  /** A line that is too long is cut to a length that still tells so. */
  async *lines(): AsyncGenerator<string[], void> {
    const decoder = new StringDecoder('utf8');
    let rest = '';
    let endedInReturn = false;
    try {
      for await (const chunk of await this.#unzipped()) {
        const text = decoder.write(chunk);
        const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
        // A CRLF that two chunks share ends one line, not two.
        if (endedInReturn && text[0] === '\n') lines.shift();
        endedInReturn = text.endsWith('\r');
        lines[0] = rest.length > MAX_LINE_LENGTH ? rest : rest + lines[0];
        rest = lines.pop() as string;
        yield lines;
      }
      yield [rest + decoder.end()];
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw unreadable(this.name, error);
      this.brokeOff = true;
    }
  }

  /** Standard input has no name to go by, so gzip is known by its first two bytes. */
  async #unzipped(): Promise<AsyncIterable<Buffer>> {
    const chunks = this.#counted();
    let head = Buffer.alloc(0);
    while (head.length < 2) {
      const { value } = await chunks.next();
      if (value === undefined) break;
      head = Buffer.concat([head, value]);
    }
    const whole = (async function* (): AsyncGenerator<Buffer> {
      yield head;
      yield* chunks;
    })();
    if (head.length < 2 || head.readUInt16BE(0) !== GZIP_MAGIC) return whole;
    // An error reaches whoever reads the result.
    return pipeline(whole, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  }

  async *#counted(): AsyncGenerator<Buffer, undefined> {
    for await (const chunk of this.#chunks) {
      this.bytesRead += chunk.length;
      yield chunk;
    }
  }
}
