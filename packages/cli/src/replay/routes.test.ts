import { expect, test } from 'vitest';
import { matchRoutes, parseRoute } from './routes.js';

test.each([
  ['POST /login', 'POST', '/Login/?next=/a', true],
  ['POST /login', 'POST', 'http://api.test/login', true],
  ['POST /login', 'POST', '/login#top', true],
  ['POST /login', 'POST', '/a?next=http://api.test/login', false],
  ['POST /login', 'GET', '/login', false],
  ['/', 'GET', 'https://api.test?a', true],
  ['GET /a', 'HEAD', '/a', true],
  ['HEAD /a', 'HEAD', '/a', true],
  ['HEAD /a', 'GET', '/a', false],
  ['/v1.0/a.json', 'GET', '/v1.0/a.json', true],
  ['/v1.0/a.json', 'GET', '/v1.0/a-json', false],
  ['/.well-known/*', 'GET', '/awell-known/b', false],
  ['/users/:id.json', 'GET', '/users/7.json', true],
])('route %s and the request %s %s: %s', (text, method, url, fits) => {
  const route = parseRoute(text, []);
  expect(matchRoutes([route], method, url)).toEqual(fits ? [route] : []);
});
