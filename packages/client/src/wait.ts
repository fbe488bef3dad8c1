// One listener serves all the waits on a signal: Node warns of a leak from the eleventh listener on.
const watchers = new WeakMap<AbortSignal, Set<() => void>>();

function watchersOf(signal: AbortSignal): Set<() => void> {
  const known = watchers.get(signal);
  if (known) return known;
  const all = new Set<() => void>();
  watchers.set(signal, all);
  signal.addEventListener(
    'abort',
    () => {
      for (const watcher of all) watcher();
    },
    { once: true },
  );
  return all;
}

/**
 * Calls `end` once: after `delayMs`, or when the signal aborts. The signal must not have aborted yet.
 * Returns a function that calls the wait off.
 */
export function startWait(delayMs: number, signal: AbortSignal | undefined, end: () => void): () => void {
  const all = signal && watchersOf(signal);
  const cancel = (): void => {
    clearTimeout(timer);
    all?.delete(finish);
  };
  const finish = (): void => {
    cancel();
    end();
  };
  const timer = setTimeout(finish, Math.ceil(delayMs));
  all?.add(finish);
  return cancel;
}

/** Resolves after `delayMs`, or rejects with the signal's reason as soon as it aborts. */
export async function sleep(delayMs: number, signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => startWait(delayMs, signal, resolve));
  signal?.throwIfAborted();
}
