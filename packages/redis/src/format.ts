/**
 * The stored format, version 1. Numbers are unsigned and little-endian. A value is one of:
 *
 * - the short head: its mark, generation (4 bytes), time (6), used (7) and extra (7)
 * - the long head: the same, the end of a lock (6) and a first entry; then any further entries
 * - a trimmed log: the same, but the first further entries are dead, and start with the offset of the others (4)
 * - 16 decimal digits: the microsecond of a log's only hit, from which its generation comes too. Redis keeps
 *   that as an integer, in half the memory of its smallest string.
 *
 * A mark is the version × 16 + the layout. Anything else is foreign, and reads as an empty state.
 */
export const Head = {
  Short: { mark: 16, bytes: 25 },
  Long: { mark: 17, bytes: 44 },
  Trimmed: { mark: 18 },
} as const;

/** A time (6 bytes) and a count (7): an older entry of a log, or a bucket's window and limit. */
export const ENTRY_BYTES = 13;

/**
 * A step's answer is the head that it left. That alone says that it fitted and was charged its cost. Else a
 * note comes first: these flags (1 byte), the charge (a double), and how many bytes of entries follow the head (4).
 */
export const Note = { Fits: 1, Locked: 2, bytes: 13 } as const;

/** A step is one number: its rule's index × this + its key's index. Lua unpacks at most 8,000 keys. */
export const KEY_SPAN = 8192;
