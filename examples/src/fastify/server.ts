import Fastify from 'fastify';
import { rateLimit } from 'headgate/fastify';

const app = Fastify();

app.register(rateLimit, { policies: { limit: 100, window: '1m' } });
app.get('/', async (request) => ({ remaining: request.rateLimit.remaining }));
app.post('/search', { config: { rateLimit: { limit: 5, window: '1m' } } }, async () => ({ results: [] }));

app.listen({ port: Number(process.env.PORT ?? 3000), host: '127.0.0.1' }).then((url) => {
  console.log(`Listening on ${url}`);
});
