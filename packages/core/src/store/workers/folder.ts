import { fingerprint, fs, path } from '../../runtime/platform.js';
import { PROTOCOL_VERSION } from './protocol.js';

/** A socket's path holds 103 bytes on macOS and 107 on Linux, and Node cuts a longer one short without an error. */
const MAX_SOCKET_PATH_BYTES = 103;
/** What an app's folder and a socket's name add to the path of the user's folder, at most. */
const ADDED_PATH_BYTES = 39;
/** A folder is kept for this long after its last use, since a primary in another container looks as if it had ended. */
const KEPT_UNUSED_MS = 60_000;

/** Whether a process with this id exists. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Gives what `action` gives, or `undefined` if it throws. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Names one run of a primary. Where Linux tells its start time, that sets it apart from an earlier one with its id. */
function runOf(pid: number): string {
  const startTime = attempt(
    () => fs().readFileSync(`/proc/${pid}/stat`, 'utf8').split(')').at(-1)?.split(' ')[20],
  );
  return `${pid}-${fingerprint(startTime).slice(0, 4)}`;
}

/** Names this worker's app, which is its primary, its script and, under pm2, its name there. */
export function appName(): string {
  const { pm_id, pm_exec_path, namespace, name } = process.env;
  const app = pm_id === undefined ? [] : [pm_exec_path, namespace, name];
  return `${runOf(process.ppid)}-${fingerprint([PROTOCOL_VERSION, process.argv[1], app])}`;
}

/** The primary's temp directory, where Linux tells it. It stays the same when pm2 gives new workers another `TMPDIR`. */
function primaryTempDirectory(): string | undefined {
  const variables = attempt(() => fs().readFileSync(`/proc/${process.ppid}/environ`, 'utf8').split('\0'));
  return (
    variables && (variables.find((each) => each.startsWith('TMPDIR='))?.slice('TMPDIR='.length) || '/tmp')
  );
}

/** The places where the user's folder may be, best first. */
export function defaultPlaces(): string[] {
  const os = process.getBuiltinModule('node:os');
  if (process.platform === 'win32') return [os.tmpdir()];
  return [primaryTempDirectory() ?? os.tmpdir(), os.tmpdir(), '/tmp', '/dev/shm', os.homedir()];
}

/** Throws unless the path is a folder, not a link, that belongs to this user and is closed to all others. */
function assertPrivate(folder: string): void {
  const stats = fs().lstatSync(folder);
  // Windows has neither owners nor modes here, but each user has a temp directory of their own.
  const isOwn =
    process.geteuid === undefined || (stats.uid === process.geteuid() && (stats.mode & 0o77) === 0);
  if (!stats.isDirectory() || !isOwn) throw new Error(`${folder} is not a private folder of this user.`);
}

/** Makes an app's folder and the user's folder around it, where they are missing. It throws if they are not private. */
export function makeFolder(folder: string): void {
  for (const each of [path().dirname(folder), folder]) {
    if (!fs().existsSync(each)) attempt(() => fs().mkdirSync(each, 0o700));
    assertPrivate(each);
  }
  fs().accessSync(folder, fs().constants.W_OK);
}

/** Finds or makes the folder in which an app's workers meet. It throws if none of the places will do. */
export function findFolder(app: string, places: readonly string[]): string {
  const folders = places
    .map((place) => path().resolve(place, `headgate-${process.geteuid?.() ?? ''}`))
    .filter((own) => !process.geteuid || Buffer.byteLength(own) + ADDED_PATH_BYTES <= MAX_SOCKET_PATH_BYTES)
    .map((own) => path().join(own, app));
  // A folder that exists comes first, since a better place may have become free after the first worker chose.
  for (const folder of [...folders.filter((each) => fs().existsSync(each)), ...folders])
    if (attempt(() => makeFolder(folder) ?? true)) return folder;
  throw new Error(`No private folder could be made in any of ${places.join(', ')}.`);
}

/** Removes the folders beside this one whose primary has ended. */
export function removeAbandoned(folder: string): void {
  const parent = path().dirname(folder);
  for (const name of fs().readdirSync(parent)) {
    const other = path().join(parent, name);
    const pid = Number.parseInt(name, 10);
    if (!(pid > 0) || (isRunning(pid) && name.startsWith(runOf(pid)))) continue;
    attempt(
      () =>
        Date.now() - fs().statSync(other).mtimeMs > KEPT_UNUSED_MS && fs().rmSync(other, { recursive: true }),
    );
  }
}
