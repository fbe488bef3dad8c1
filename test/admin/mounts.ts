import { bodyParser } from '@koa/bodyparser';
import express from 'express';
import express4 from 'express4';
import Fastify from 'fastify';
import { expressAdmin, fastifyAdmin, koaAdmin } from 'headgate/admin';
import Koa from 'koa';
import mount from 'koa-mount';
import Koa2 from 'koa2';
import { serve } from '../client/serve.js';

const onExpress =
  (framework, ...parsers) =>
  (options, prefix) =>
    framework()
      .set('env', 'test')
      .use([...parsers, (_req, _res, next) => next()])
      .use(prefix, expressAdmin(options));

const onKoa = (Framework, middleware) => (options, prefix) => {
  const app = Object.assign(new Framework(), { silent: true });
  for (const each of middleware(options, prefix)) app.use(each);
  return app.callback();
};

const onFastify = (settings) => async (options, prefix) => {
  const app = Fastify(settings).register(fastifyAdmin, { ...options, prefix });
  await app.ready();
  return app.routing;
};

/** Each gives a request listener with the dashboard under `prefix`. */
export const MOUNTS = {
  'Express 5': onExpress(express),
  'Express 5 after json()': onExpress(express, express.json()),
  'Express 5 after raw()': onExpress(express, express.raw({ type: '*/*' })),
  'Express 4 after urlencoded()': onExpress(express4, express4.urlencoded({ extended: false })),
  'Express 4 after text()': onExpress(express4, express4.text({ type: '*/*' })),
  Fastify: onFastify({}),
  'Fastify ignoring trailing slashes': onFastify({ routerOptions: { ignoreTrailingSlash: true } }),
  'Koa 3': onKoa(Koa, (options, prefix) => [koaAdmin({ ...options, prefix })]),
  'Koa 3 in koa-mount': onKoa(Koa, (options, prefix) => [
    mount(prefix.replace(/(.)\/$/, '$1'), koaAdmin(options)),
  ]),
  'Koa 2 after a body parser': onKoa(Koa2, (options, prefix) => [
    bodyParser(),
    koaAdmin({ ...options, prefix }),
  ]),
};

/** Serves the dashboard until the test ends. `api(name, body)` gives a call's status and JSON. */
export async function startAdmin(options, name = 'Express 5', prefix = '/admin') {
  const origin = await serve(await MOUNTS[name]({ authorize: () => true, ...options }, prefix));
  const url = new URL(prefix, origin).href.replace(/\/$/, '');
  const post = (call, body, headers = {}) =>
    fetch(`${url}/api/${call}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body,
      duplex: 'half',
    });
  const api = async (call, body?, headers?) => {
    const response = await (body ? post(call, JSON.stringify(body), headers) : fetch(`${url}/api/${call}`));
    return { status: response.status, body: await response.json() };
  };
  return { url, post, api };
}
