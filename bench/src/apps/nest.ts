import type { Server } from 'node:http';
import {
  type CanActivate,
  Controller,
  Get,
  HttpException,
  Module,
  type ModuleMetadata,
} from '@nestjs/common';
import { APP_GUARD, NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { RateLimitModule } from 'headgate/nest';
import type { Reply } from '../load/messages.js';
import { BODY, behindProxy, type Framework, isProxy } from './framework.js';

/** What NestJS runs on. */
export type Platform = 'Express' | 'Fastify';

/** A global guard that only writes these headers and, for a refusal, throws this status and body. */
function mirrorOf({ status, headers, body }: Reply): ModuleMetadata {
  const fields = Object.entries(headers).filter(([name]) => /ratelimit|retry-after|cache-control/.test(name));
  const problem = status === 200 ? undefined : JSON.parse(body);
  const guard: CanActivate = {
    canActivate(context) {
      const response = context.getArgByIndex(1);
      const write = response.setHeader ?? response.header;
      for (const field of fields) write.call(response, field[0], field[1]);
      if (problem === undefined) return true;
      throw new HttpException(problem, status);
    },
  };
  return { providers: [{ provide: APP_GUARD, useValue: guard }] };
}

/** An app with one route behind the proxy. Its server does not listen. */
export async function nestApp(platform: Platform, metadata: ModuleMetadata): Promise<Server> {
  class Home {
    get(): string {
      return BODY;
    }
  }
  Get()(Home.prototype, 'get', Object.getOwnPropertyDescriptor(Home.prototype, 'get') as PropertyDescriptor);
  Controller()(Home);
  class Root {}
  Module({ ...metadata, controllers: [Home] })(Root);

  const adapter = platform === 'Express' ? new ExpressAdapter() : new FastifyAdapter({ trustProxy: isProxy });
  const instance = adapter.getInstance();
  if (platform === 'Express') instance.set('trust proxy', isProxy).disable('etag').disable('x-powered-by');
  const app = await (await NestFactory.create(Root, adapter, { logger: false })).init();
  await instance.ready?.();
  return app.getHttpServer();
}

/** The apps on NestJS and one platform. */
export function nestOn(platform: Platform): Framework {
  return {
    bare: () => nestApp(platform, {}),
    mirror: (reply) => nestApp(platform, mirrorOf(reply)),
    headgate: ({ limiter, options }) =>
      nestApp(platform, { imports: [RateLimitModule.forRoot({ limiter, ...behindProxy(options) })] }),
  };
}

/** The apps on NestJS and Fastify, which hides less of a limiter's cost than Express does. */
export const framework: Framework = nestOn('Fastify');
