/** The seed is secret, so that clients cannot choose keys that collide. V8 seeds `Math.random` from the system. */
const SEED = (Math.random() * 2 ** 32) | 0;
const MULTIPLIER = (Math.random() * 2 ** 32) | 0x80000001;
/** Fifteen characters of one byte each, and a bit that marks their start, fit in four words. */
const MAX_PACKED_LENGTH = 15;
/** The last word of a key that does not fit. No packed key has this word. */
export const NOT_PACKED = -1;

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, MULTIPLIER);
  return mixed ^ (mixed >>> 15);
}

/** The hash of a packed key's words. */
export function hashOf(word0: number, word1: number, word2: number, word3: number): number {
  return mix(mix(mix(mix(SEED, word3), word2), word1), word0);
}

/**
 * The hash under which a key is found in one table. Four tables in a row put the same key side by side in the index,
 * so that a stack of policies takes one cache miss there, and not one for each.
 */
export function hashInTable(hash: number, table: number): number {
  const position = table - 1;
  return (mix(hash, Math.imul(position >> 2, 0x9e3779b1)) + 2 * (position & 3)) | 0;
}

/**
 * A key as four 32-bit words. A short key, such as any IPv4 address, is in the words themselves, so the store
 * keeps no string for it and compares it with no cache miss. For any other key, the first word is a hash.
 */
export class PackedKey {
  text = '';
  word0 = 1;
  word1 = 0;
  word2 = 0;
  word3 = 0;
  hash = hashOf(1, 0, 0, 0);

  /** Packs `text`. The policies of a stack often have the same key, which is then packed only once. */
  set(text: string): this {
    if (text === this.text) return this;
    this.text = text;
    let word0 = 1;
    let word1 = 0;
    let word2 = 0;
    let word3 = 0;
    let allBits = text.length > MAX_PACKED_LENGTH ? 256 : 0;
    for (let at = 0; at < text.length && allBits < 256; at++) {
      const code = text.charCodeAt(at);
      allBits |= code;
      word3 = (word3 << 8) | (word2 >>> 24);
      word2 = (word2 << 8) | (word1 >>> 24);
      word1 = (word1 << 8) | (word0 >>> 24);
      word0 = (word0 << 8) | code;
    }
    const fits = allBits < 256;
    this.word0 = fits ? word0 : hashOfText(text);
    this.word1 = fits ? word1 : 0;
    this.word2 = fits ? word2 : 0;
    this.word3 = fits ? word3 : NOT_PACKED;
    this.hash = hashOf(this.word0, this.word1, this.word2, this.word3);
    return this;
  }
}

/** The text of a key that fits in its words. */
export function unpack(words: readonly number[]): string {
  const bytes = words
    .toReversed()
    .flatMap((word) => [word >>> 24, (word >>> 16) & 255, (word >>> 8) & 255, word & 255]);
  return String.fromCharCode(...bytes.slice(bytes.indexOf(1) + 1));
}

function hashOfText(text: string): number {
  let hash = SEED ^ text.length;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}
