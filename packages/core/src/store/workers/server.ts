import type { Server as Listener, Socket } from 'node:net';
import { messageOf } from '../../config/errors.js';
import { realClock, setTimer } from '../../runtime/clock.js';
import { fs, net, path, randomText } from '../../runtime/platform.js';
import type { StoreProblem } from '../store.js';
import { Database } from './database.js';
import { attempt, makeFolder, removeAbandoned } from './folder.js';
import { frameSplitter } from './frame.js';
import { JournalFile, newestFile, SOCKET_NAME_LENGTH } from './journal.js';

/** A new file is begun when the journal has grown by this much since its snapshot, or by twice that snapshot. */
const MIN_GROWTH_BYTES = 2 ** 23;
/** A snapshot is written in steps of about this long, between which requests are served. */
const SNAPSHOT_STEP_MS = 3;
const UPKEEP_EVERY_MS = 500;
const QUOTA_EVICTED =
  'The store that the workers share is full, and has forgotten the quota of a client. Use a database.';

/** The address of the socket with this name. */
export function addressOf(folder: string, socket: string): string {
  return process.platform === 'win32' ? `\\\\.\\pipe\\headgate-${socket}` : path().join(folder, socket);
}

export interface ServerListener {
  /** The journal could not be written or read, or a full store has evicted a quota. */
  problem(code: StoreProblem, message: string): void;
  /** Another worker serves now. */
  replaced(): void;
}

/** Serves the database to the other workers, and keeps the journal from which one of them can take over. */
export class Server {
  readonly #folder: string;
  readonly #events: ServerListener;
  readonly #database = new Database(() => this.#events.problem('HEADGATE_STORE_EVICTS', QUOTA_EVICTED));
  readonly #sockets = new Set<Socket>();
  #name = '';
  #listener: Listener | undefined;
  #file: JournalFile | undefined;
  #snapshot: Generator<Buffer[]> | undefined;
  /** Whether the current file, by itself, lacks anything. */
  #isIncomplete = true;
  #maxBytes = MIN_GROWTH_BYTES;
  #cancelUpkeep: (() => void) | undefined;

  constructor(folder: string, events: ServerListener) {
    this.#folder = folder;
    this.#events = events;
  }

  /** Takes over from the worker that made the file with this number. It rejects if another worker was quicker. */
  async takeOver(number: number): Promise<void> {
    const file = await this.#listen(number + 1);
    for (const frames of file.earlier()) {
      try {
        this.#database.replay(frames);
      } catch (error) {
        this.#reportJournal('A part of the journal cannot be read', error);
      }
    }
    attempt(() => removeAbandoned(this.#folder));
    this.#upkeepIn(0);
  }

  answer(request: Buffer): Buffer {
    return this.#database.answer(request, this.#append);
  }

  close(): void {
    this.#cancelUpkeep?.();
    this.#listener?.close();
    for (const socket of this.#sockets) socket.destroy();
    this.#file?.close();
    this.#file = undefined;
  }

  /** Listens on a new socket, and then makes the file that names it, so that a named socket that refuses is dead. */
  async #listen(number: number): Promise<JournalFile> {
    const name = randomText(SOCKET_NAME_LENGTH);
    const listener = net.createServer((socket) => this.#serve(socket)).unref();
    try {
      await new Promise<void>((resolve, reject) => {
        // Without `exclusive`, the primary would listen in this worker's place.
        listener
          .on('error', reject)
          .listen({ path: addressOf(this.#folder, name), exclusive: true }, resolve);
      });
      const file = this.#beginFile(number, name);
      this.#listener?.close();
      this.#listener = listener;
      return file;
    } catch (error) {
      listener.close();
      throw error;
    }
  }

  #serve(socket: Socket): void {
    const split = frameSplitter();
    this.#sockets.add(socket.unref());
    socket.on('error', () => {}).on('close', () => this.#sockets.delete(socket));
    socket.on('data', (chunk) => {
      try {
        for (const request of split(chunk)) socket.write(this.answer(request));
      } catch {
        // Only something other than a worker sends what cannot be read.
        socket.destroy();
      }
    });
  }

  #beginFile(number: number, name: string): JournalFile {
    const file = new JournalFile(this.#folder, number, name);
    this.#file?.close();
    this.#file = file;
    this.#name = name;
    this.#isIncomplete = true;
    this.#snapshot = undefined;
    return file;
  }

  /** If the journal cannot be written, the limits still hold, and a new snapshot later makes up for what it missed. */
  readonly #append = (frames: Buffer[]): void => {
    try {
      this.#file?.append(frames);
    } catch (error) {
      this.#isIncomplete = true;
      this.#snapshot = undefined;
      this.#reportJournal('The journal cannot be written', error);
    }
  };

  #reportJournal(what: string, error: unknown): void {
    const message = `${what}: ${messageOf(error)} Counts may be lost if this worker ends.`;
    this.#events.problem('HEADGATE_WORKERS_JOURNAL', message);
  }

  #upkeepIn(delayMs: number): void {
    const upkeep = async (): Promise<void> => {
      // What fails now, such as making a file on a full disk, is tried again the next time.
      await this.#upkeep().catch(() => {});
      if (this.#file !== undefined) this.#upkeepIn(this.#snapshot ? 0 : UPKEEP_EVERY_MS);
    };
    this.#cancelUpkeep = setTimer(realClock, upkeep, delayMs, 'background');
  }

  async #upkeep(): Promise<void> {
    const file = this.#file as JournalFile;
    if (file.isRemoved) return this.#recoverFolder();
    this.#database.dropUnused(Date.now());
    if (!this.#isIncomplete && file.size > this.#maxBytes) this.#beginFile(file.number + 1, this.#name);
    if (this.#isIncomplete) this.#continueSnapshot(this.#file as JournalFile);
    fs().utimesSync(this.#folder, new Date(), new Date());
  }

  #continueSnapshot(file: JournalFile): void {
    this.#snapshot ??= this.#database.snapshot();
    for (const until = realClock.now() + SNAPSHOT_STEP_MS; this.#snapshot && realClock.now() < until; ) {
      const { done, value } = this.#snapshot.next();
      if (!done) this.#append(value);
      else {
        this.#snapshot = undefined;
        this.#isIncomplete = false;
        this.#maxBytes = file.size + Math.max(MIN_GROWTH_BYTES, 2 * file.size);
        file.removeEarlier();
      }
    }
  }

  /** Makes the folder again after something has emptied the temp directory, unless a new worker serves there already. */
  async #recoverFolder(): Promise<void> {
    makeFolder(this.#folder);
    if (newestFile(this.#folder).number === 0) await this.#listen(1);
    else {
      this.close();
      this.#events.replaced();
    }
  }
}
