// One instance of an API whose limits come from a file. It tells its parent what it would log.
const express = require('express');
const { rateLimit } = require('headgate/express');
const { limiterFromFile } = require('headgate/file');
const { redisStore } = require('headgate/redis');
const { Redis } = require('ioredis');

const [file, redisPort] = process.argv.slice(2);
const limiter = limiterFromFile(file, {
  store: redisStore(new Redis(Number(redisPort), '127.0.0.1')),
  storeTimeout: '20s',
  interval: 25,
  onError: ({ message }) => process.send({ error: message }),
});
limiter.on('shadowed', ({ identity }) => process.send({ shadowed: identity.user }));
limiter.on('changed', ({ action }) => process.send({ changed: action }));

const app = express();
app.post('/override', express.json(), async (req, res) => res.json(await limiter.override('api', req.body)));
app.use(rateLimit(limiter, { identify: (req) => ({ user: req.query.user }) }));
app.get('/', (_req, res) => res.end());
const server = app.listen(0, '127.0.0.1', () => process.send({ port: server.address().port }));
process.on('disconnect', () => process.exit());
