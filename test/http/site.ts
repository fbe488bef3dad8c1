import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { connect, constants } from 'node:http2';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { waitFor } from '@headgate/rig';
import { manualClock } from 'headgate/testing';
import { onTestFinished } from 'vitest';

/** Noon on a Monday, and the start of a minute. */
export const START = Date.parse('2030-01-07T12:00:00Z');

/** Options for a request that one proxy forwards. */
export const from = (address, headers = {}) => ({ headers: { 'x-forwarded-for': address, ...headers } });

/** Runs `make` that many times, one after another. */
export async function inTurn(count, make) {
  const results = [];
  for (let at = 0; at < count; at++) results.push(await make(at));
  return results;
}

/** Runs `make` that many times at once. */
export const atOnce = (count, make) => Promise.all(Array.from({ length: count }, (_, at) => make(at)));

/** How many of the responses have each status. */
export function tally(responses) {
  const counts = {};
  for (const { status } of responses) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

/** A handler that waits to be told how to end. `entered(n)` gives the nth call once it has come. */
export function heldHandler() {
  const calls = [];
  return {
    calls,
    handle: (call) => new Promise((end, fail) => calls.push({ ...call, end, fail })),
    async entered(count = 1) {
      await waitFor(`${count} calls of the handler`, () => calls.length >= count, 10_000);
      return calls[count - 1];
    },
  };
}

function http1Client(address) {
  const agent = new Agent({ keepAlive: true, maxSockets: 64 });
  const target =
    typeof address === 'string' ? { socketPath: address } : { host: '127.0.0.1', port: address.port };
  return (method, path, headers) => {
    const sent = request({ ...target, agent, method, path, headers });
    const head = once(sent, 'response').then(([got]) => [got.statusCode, got.headers, got]);
    return { sent, head, cancel: () => sent.destroy() };
  };
}

function http2Client(address) {
  const session = connect(`http://127.0.0.1:${address.port}`).on('error', () => {});
  return (method, path, headers) => {
    const sent = session.request({ ':method': method, ':path': path, ...headers }, { endStream: false });
    const head = once(sent, 'response').then(([got]) => [got[':status'], got, sent]);
    return { sent, head, cancel: () => sent.close(constants.NGHTTP2_CANCEL) };
  };
}

/**
 * Listens on loopback until the test ends. `send('POST /path', { headers, json })` promises the response, and
 * has `started`, which resolves with the headers, and `hangUp`.
 */
export async function listen(server, { http2 = false, unix = false } = {}) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  if (unix) server.listen(join(tmpdir(), `headgate-${randomUUID()}.sock`));
  else server.listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const open = (http2 ? http2Client : http1Client)(server.address());

  function send(line = '/', { headers = {}, json = undefined } = {}) {
    const [path, method = 'GET'] = line.split(' ').reverse();
    const type = json === undefined ? {} : { 'content-type': 'application/json' };
    const { sent, head, cancel } = open(method, path, { ...type, ...headers });
    sent.on('error', () => {}).end(JSON.stringify(json));
    const response = head.then(async ([status, headers, body]) => ({
      status,
      headers,
      body: await text(body),
    }));
    // A request that is left unanswered is cut off when the test ends.
    response.catch(() => {});
    return Object.assign(response, { started: head, hangUp: cancel });
  }
  const status = async (line = '/', options = {}) => (await send(line, options)).status;
  return { send, status, port: server.address().port };
}

/** Serves limits on a framework, on a manual clock. See frameworks.ts for the plan. */
export async function serveOn(framework, storeOn, limits, options = {}, plan = {}) {
  const clock = plan.clock ?? manualClock(START);
  const site = { clock, errors: [], problems: [], handled: 0, arrived: 0, closed: 0 };
  const logger = { info() {}, warn: ({ code }) => code && site.problems.push(code), error() {} };
  const shared = { clock, logger, ...storeOn?.(clock) };
  const gates = [[limits, options], ...(plan.second ? [plan.second] : [])].map(([given, own]) => [
    given,
    { trustProxy: 'loopback', ...('consume' in given ? {} : shared), ...own },
  ]);
  const routes = Object.entries({ 'GET /': {}, ...plan.routes }).map(([line, route]) => {
    const [method, path] = line.split(' ');
    const handle = async (call) => {
      site.handled++;
      return { status: 200, body: 'ok', ...(await route.handle?.(call)) };
    };
    return { ...route, method, path, handle };
  });
  const before = (req, res) => {
    site.arrived++;
    res.once('close', () => site.closed++);
    return plan.before?.(req, res);
  };
  const built = await framework.build({ mounted: true, ...plan, gates, routes, before, errors: site.errors });
  const { server, limiter } = built;
  onTestFinished(() => limiter.close());
  const policyStats = (name) => limiter.stats().policies.find((policy) => policy.name === name);

  return Object.assign(site, await listen(server, { http2: framework.http2, unix: plan.unix }), {
    limiter,
    /** What is left of each policy, by name. */
    async left(identity = { ip: '127.0.0.1' }) {
      const usage = await limiter.usage(identity);
      return Object.fromEntries(usage.map(({ name, remaining }) => [name, remaining]));
    },
    inFlight: (name) => policyStats(name).inFlight,
    queued: (name) => policyStats(name).queued,
    /** Hangs up, and waits until the server has noticed. */
    async leave(pending) {
      const noticed = site.closed + 1;
      pending.hangUp();
      await until(() => site.closed >= noticed);
    },
  });
}

/** Waits for a condition, which its own text names if it never holds. */
export const until = (condition) => waitFor(String(condition), condition, 10_000);
