import { createHash, createHmac, randomUUID, timingSafeEqual } from 'node:crypto';

export const CHALLENGE_LIFE_MS = 5 * 60_000;
/** A solver needs 2 to this power hashes on average. */
const BITS = 16;
/** A challenge's id, expiry and signature, then the solver's number. */
const PROOF = /^([\da-f-]{36})\.(\d{1,15})\.([\da-f]{64}):\d{1,15}$/;

/** Find a number such that the SHA-256 of `token:number` starts with `bits` zero bits. */
export interface Challenge {
  token: string;
  bits: number;
}

function hasWork(proof: string, bits: number): boolean {
  return Math.clz32(createHash('sha256').update(proof).digest().readUInt32BE()) >= bits;
}

/** The client's side. Gives the value of the `Proof-Of-Work` header. */
export function solve({ token, bits }: Challenge): string {
  for (let number = 0; ; number++) if (hasWork(`${token}:${number}`, bits)) return `${token}:${number}`;
}

/** The server's side. Challenges are signed and not stored, so any process with the secret can check one. */
export class Challenges {
  readonly #secret: string;

  constructor(secret: string) {
    this.#secret = secret;
  }

  issue(now = Date.now()): Challenge {
    const claim = `${randomUUID()}.${now + CHALLENGE_LIFE_MS}`;
    return { token: `${claim}.${this.#sign(claim).toString('hex')}`, bits: BITS };
  }

  /** The challenge's id, if the proof solves one that was issued here and has not expired. */
  verify(proof = '', now = Date.now()): string | undefined {
    const [, id, expiresAt, signature] = PROOF.exec(proof) ?? [];
    if (signature === undefined || now >= Number(expiresAt) || !hasWork(proof, BITS)) return undefined;
    return timingSafeEqual(Buffer.from(signature, 'hex'), this.#sign(`${id}.${expiresAt}`)) ? id : undefined;
  }

  #sign(claim: string): Buffer {
    return createHmac('sha256', this.#secret).update(claim).digest();
  }
}
