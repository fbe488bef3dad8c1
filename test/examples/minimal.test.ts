import { expect, onTestFinished, test } from 'vitest';
import { launch } from './launch.js';

test.each(['express', 'fastify', 'koa'])('the %s example limits the app and a route', async (framework) => {
  const { url, stop } = await launch(framework);
  onTestFinished(stop);
  const first = await fetch(url);
  expect(first.headers.get('ratelimit-limit')).toBe('100');
  expect(await first.json()).toEqual({ remaining: 99 });

  const search = () => fetch(`${url}/search`, { method: 'POST' });
  for (let sent = 0; sent < 5; sent++) expect(await (await search()).json()).toEqual({ results: [] });
  const refused = await search();
  expect(refused.status).toBe(429);
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
  expect((await fetch(url)).status).toBe(200);
});
