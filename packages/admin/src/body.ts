import type { IncomingMessage } from 'node:http';
import readRaw from 'raw-body';
import { Rejection } from './rejection.js';

const MAX_BYTES = 16_384;

const invalid = (cause: unknown): Rejection =>
  new Rejection(400, 'HEADGATE_ADMIN_INVALID_BODY', `The body is not JSON: ${(cause as Error).message}`);
const tooLarge = (): Rejection =>
  new Rejection(413, 'HEADGATE_ADMIN_BODY_TOO_LARGE', `The body is over ${MAX_BYTES} bytes.`);

async function bytesOf(request: IncomingMessage, parsed: unknown): Promise<Buffer> {
  if (request.readableEnded) {
    if (Buffer.isBuffer(parsed)) return parsed;
    return Buffer.from(typeof parsed === 'string' ? parsed : (JSON.stringify(parsed) ?? ''));
  }
  try {
    return await readRaw(request, { limit: MAX_BYTES, length: request.headers['content-length'] ?? null });
  } catch (error) {
    throw (error as readRaw.RawBodyError).status === 413 ? tooLarge() : invalid(error);
  }
}

/** A request's JSON. `parsed` is what the app's own body parser left, if one has read the request. */
export async function readJson(request: IncomingMessage, parsed: unknown): Promise<unknown> {
  // No HTML form can send this type, which stops forgery from browsers too old to name their origin.
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new Rejection(415, 'HEADGATE_ADMIN_INVALID_BODY', 'Send the body as application/json.');
  }
  const bytes = await bytesOf(request, parsed);
  if (bytes.length > MAX_BYTES) throw tooLarge();
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw invalid(error);
  }
}
