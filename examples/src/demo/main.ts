import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createApp, HELLO_LIMIT } from './app.js';
import { sendTraffic, TRAFFIC_MINUTES } from './traffic.js';

const HOST = '127.0.0.1';

function wantedPort(): number {
  const text = process.env.PORT?.trim() || '3000';
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new Error(`PORT is ${JSON.stringify(text)}. Give a whole number from 0 to 65535.`);
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, HOST), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    console.log(`Port ${port} is taken, so the demo uses a free one.`);
    await once(server.listen(0, HOST), 'listening');
  }
  return (server.address() as AddressInfo).port;
}

async function main(): Promise<void> {
  const origin = `http://${HOST}:${await listen(createServer(createApp()), wantedPort())}`;
  console.log(`
Headgate's demo is running. /hello allows ${HELLO_LIMIT} requests a minute, so this ends in a 429:

  curl -s -w " %{http_code}\\n" "${origin}/hello?try=[1-${HELLO_LIMIT + 1}]"

The dashboard, with ${TRAFFIC_MINUTES} minutes of synthetic traffic:

  ${origin}/admin

Ctrl-C stops it.`);
  await sendTraffic(origin);
  console.log('The synthetic traffic has ended. The server runs on.');
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
