import Router from '@koa/router';
import { rateLimit } from 'headgate/koa';
import Koa from 'koa';

const app = new Koa();
const router = new Router();
const limit = rateLimit({ limit: 100, window: '1m' });

router.get('/', (ctx) => {
  ctx.body = { remaining: ctx.state.rateLimit.remaining };
});
router.post('/search', limit.route({ limit: 5, window: '1m' }), (ctx) => {
  ctx.body = { results: [] };
});
app.use(limit).use(router.routes());

const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${(server.address() as { port: number }).port}`);
});
