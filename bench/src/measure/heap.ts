import assert from 'node:assert/strict';

/** Collects this thread's garbage: the young generation's, or all. */
export function collect(type: 'minor' | 'major'): void {
  assert(globalThis.gc, 'Start Node with --expose-gc.');
  // Node 20 reads any options object as a request for a minor collection.
  if (type === 'minor') globalThis.gc({ type });
  else globalThis.gc();
}

/** The bytes that this thread holds on to, in its heap and in buffers. */
export function bytesHeld(): number {
  // Buffers that one collection finds dead are freed by the next.
  collect('major');
  collect('major');
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
