import { rateLimit } from 'headgate/koa';
import Koa3 from 'koa';
import Koa2 from 'koa2';
import supertest from 'supertest';
import { describe, expect, test } from 'vitest';

const api = { limit: 5, window: '1m' };

describe.each([
  ['Koa 2', Koa2],
  ['Koa 3', Koa3],
])('%s', (_name, Koa) => {
  test('proxyIpHeader and maxIpsCount are followed', async () => {
    const limit = rateLimit(api);
    const app = new Koa({ proxy: true, proxyIpHeader: 'X-Chain', maxIpsCount: 2 }).use(limit);
    await supertest(app.callback()).get('/').set('x-chain', '1.1.1.1, 203.0.113.7, 198.51.100.4');
    expect(await limit.limiter.usage({ ip: '203.0.113.7' })).toMatchObject([{ remaining: 4 }]);
  });

  test("an error's own headers are sent, and the handler's are removed as usual", async () => {
    const app = new Koa().use(rateLimit(api)).use((ctx) => {
      ctx.set('cache-control', 'max-age=600');
      ctx.throw(400, { headers: { 'Retry-After': '7' } });
    });
    const { status, headers } = await supertest(app.callback()).get('/');
    expect([status, headers['cache-control']]).toEqual([400, undefined]);
    expect(headers).toMatchObject({ 'retry-after': '7', 'ratelimit-remaining': '4' });
  });
});
