import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { ipv4, listOf } from '../load/clients.js';
import { forwardedFor, statusOf } from '../load/messages.js';

export const CONNECTIONS = 128;
export const CLIENTS = 10_000;
/** A shorter turn would mostly measure the connections starting and running dry. */
export const LEAST_REQUESTS = CONNECTIONS * 8;

let sockets: Socket[] = [];
let requests: Buffer[] = [];
let sent = 0;

/** Opens this thread's keep-alive connections, from the proxy to a loopback port. */
export async function open(port: number, requestFor = forwardedFor): Promise<void> {
  requests = listOf(CLIENTS, (index) => requestFor(ipv4(index)));
  sockets = listOf(CONNECTIONS, () => connect({ host: '127.0.0.1', port, noDelay: true }));
  await Promise.all(sockets.map((socket) => once(socket, 'connect')));
}

/** Sends `count` requests, one at a time on each connection. All must get 200. Gives the p99 in ms. */
export async function send(count: number): Promise<number> {
  const end = sent + count;
  const latencies: number[] = [];
  const drive = (socket: Socket): Promise<void> =>
    new Promise((resolve) => {
      let start = 0;
      const next = (): void => {
        if (sent === end) {
          socket.removeAllListeners('data');
          resolve();
          return;
        }
        start = performance.now();
        socket.write(requests[sent++ % requests.length] as Buffer);
      };
      // The server writes each short response at once, so on loopback it is one chunk.
      socket.on('data', (response) => {
        latencies.push(performance.now() - start);
        assert.equal(statusOf(response.toString('latin1', 0, 12)), 200);
        next();
      });
      next();
    });
  await Promise.all(sockets.map(drive));
  return Float64Array.from(latencies).sort()[Math.floor(count * 0.99)] ?? Number.NaN;
}
