import { type Identity, type IdentityValue, identityError } from '../identity/identity.js';

/** The `id` or `sub` of what passport, express-jwt, @fastify/jwt and their like leave on a request. */
export function userId(user: unknown): IdentityValue {
  if (typeof user !== 'object' || user === null) return undefined;
  const { id, sub, payload } = user as { id?: unknown; sub?: unknown; payload?: { sub?: unknown } };
  const found = id ?? sub ?? payload?.sub;
  // An id of a class that knows its own text, such as an ObjectId.
  const hasText =
    typeof found === 'object' &&
    found !== null &&
    !Array.isArray(found) &&
    found.toString !== Object.prototype.toString;
  return (hasText ? String(found) : found) as IdentityValue;
}

/** Adds what a user's callback gave. A field that is `undefined` leaves what is there alone. */
export function addFields(identity: Identity, fields: unknown, from: string): Identity {
  if (fields === undefined || fields === null) return identity;
  if (typeof fields !== 'object' || Array.isArray(fields)) {
    throw identityError(
      `the result of ${from}`,
      fields,
      'an object of fields, such as { user: id }, or nothing',
    );
  }
  for (const field in fields) {
    const value = (fields as Identity)[field];
    if (value !== undefined && field !== '__proto__') identity[field] = value;
  }
  return identity;
}
