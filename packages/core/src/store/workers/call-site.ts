import { fingerprint, fs, path } from '../../runtime/platform.js';
import { attempt } from './folder.js';

const SEARCHED_FRAMES = 30;
const MAX_CODE_LENGTH = 80;
const MAX_ARGUMENTS_LENGTH = 400;
const COMMENT_LINES = /^[ \t]*\/\/.*/gm;

/** A piece of a source file, and how often the file has it. Its text is empty if it is not known. */
export interface Snippet {
  readonly text: string;
  readonly copies: number;
}

/** The place in an app's source at which a limiter is made. */
export interface Site {
  /** The source file, relative to the app's script. It is empty if a library made the limiter. */
  readonly file: string;
  /** A hash of that file's text and date. It is empty if the file cannot be read. */
  readonly version: string;
  /** The line and column in that file. */
  readonly position: string;
  /** The code that leads up to the call's arguments, such as `app.use('/login', rateLimit(`. */
  readonly code: Snippet;
  /** That code with the call's arguments. */
  readonly call: Snippet;
}

/** The innermost call on the stack that is neither in Headgate, nor in Node, nor in a library. */
function callSite(): NodeJS.CallSite | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    prepareStackTrace: (_: Error, sites: unknown) => sites,
    stackTraceLimit: SEARCHED_FRAMES,
  });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const own = /^.*packages[\\/](?=core[\\/])/.exec(sites[0]?.getFileName() ?? '')?.[0];
  return sites.find((site) => {
    const file = site.getFileName() ?? 'node:';
    return !/^node:|node_modules/.test(file) && !(own && file.startsWith(own));
  });
}

/**
 * Gives the code before a call's arguments, from the start of its line, or of the line above if the call begins its own.
 * It also gives the arguments.
 */
function callAt(text: string, line: number, column: number): [code: string, args: string] {
  const lines = `\n${text}`.split('\n', line + 1);
  const [above = '', own = ''] = lines.slice(line - 1);
  const before = own.slice(0, column - 1);
  const [callee] = /^[\w$]*[(<]/.exec(own.slice(column - 1)) ?? [];
  // A loader that compiles TypeScript gives positions in its output, where the file has no call.
  if (callee === undefined || /[\w$]$/.test(before)) return ['', ''];
  const code = `${before.trim() === '' ? `${above}\n` : ''}${before}${callee}`.trim().slice(-MAX_CODE_LENGTH);
  const start = lines.slice(0, line).join('\n').length + before.length + callee.length;
  return [code, upToClosing(text.slice(start, start + MAX_ARGUMENTS_LENGTH))];
}

/** Cuts a text after the parenthesis that closes the one before it. */
function upToClosing(text: string): string {
  let depth = 1;
  for (const { 0: parenthesis, index } of text.matchAll(/[()]/g)) {
    depth += parenthesis === '(' ? 1 : -1;
    if (depth === 0) return text.slice(0, index + 1);
  }
  return text;
}

function snippetOf(text: string, source: string): Snippet {
  return { text, copies: text === '' ? 0 : source.split(text).length - 1 };
}

/** Reads the source files that make limiters. Each is read once, since a deploy may replace it while a worker runs. */
export class Sources {
  readonly #root: string;
  readonly #files = new Map<string, { text: string; version: string }>();

  constructor() {
    const { exec_mode, pm_exec_path } = process.env;
    // In pm2's cluster mode, the process starts with a script of pm2's, which loads the app's.
    const script = (exec_mode === 'cluster_mode' ? pm_exec_path : process.argv[1]) as string;
    const { createRequire } = process.getBuiltinModule('node:module');
    // The script may be given as a folder, and a deploy may put each release in a folder of its own, behind a link.
    this.#root = attempt(() => path().dirname(createRequire(script).resolve(script))) ?? '';
  }

  /** The place in the app's source from which Headgate is being called now. */
  currentSite(): Site {
    const site = callSite();
    const name = site?.getFileName() ?? '';
    const source = name.startsWith('file:') ? process.getBuiltinModule('node:url').fileURLToPath(name) : name;
    const file = source && path().relative(this.#root, source);
    const { text, version } = this.#read(file);
    const [line, column] = [site?.getLineNumber() ?? 1, site?.getColumnNumber() ?? 1];
    const [code, args] = callAt(text, line, column);
    const position = `${line}:${column}`;
    return { file, version, position, code: snippetOf(code, text), call: snippetOf(code + args, text) };
  }

  /** Whether a site's file has been removed or renamed since. */
  isGone({ file, version }: Site): boolean {
    return version !== '' && !fs().existsSync(path().resolve(this.#root, file));
  }

  /** Whether a file still has a snippet, as often as it did. */
  stillHas(file: string, { text, copies }: Snippet): boolean {
    return snippetOf(text, this.#read(file).text).copies >= copies;
  }

  #read(file: string): { text: string; version: string } {
    const read = (): { text: string; version: string } => {
      const source = path().resolve(this.#root, file);
      const text = fs().readFileSync(source, 'utf8');
      return {
        text: text.replace(COMMENT_LINES, ''),
        version: fingerprint([text, fs().statSync(source).mtimeMs]),
      };
    };
    const known = this.#files.get(file) ?? attempt(read) ?? { text: '', version: '' };
    this.#files.set(file, known);
    return known;
  }
}
