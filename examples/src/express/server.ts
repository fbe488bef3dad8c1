import express from 'express';
import { rateLimit } from 'headgate/express';

const app = express();
const limit = rateLimit({ limit: 100, window: '1m' });

app.use(limit);
app.get('/', (req, res) => {
  res.json({ remaining: req.rateLimit.remaining });
});
app.post('/search', limit.route({ limit: 5, window: '1m' }), (_req, res) => {
  res.json({ results: [] });
});

const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Listening on http://127.0.0.1:${(server.address() as { port: number }).port}`);
});
