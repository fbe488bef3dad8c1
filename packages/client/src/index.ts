/**
 * A `fetch` that keeps to a server's rate limits and retries only what is safe, in Node or a browser.
 *
 * @example
 * import { createFetch } from 'headgate/client';
 *
 * const fetch = createFetch();
 * const response = await fetch('https://api.example.com/orders');
 *
 * @module
 */
export { ClientError, type ClientErrorCode } from './client-error.js';
export { createFetch } from './create-fetch.js';
export type { ClientOptions, FetchLike, RetryEvent } from './options.js';
