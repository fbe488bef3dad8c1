import type { ModuleMetadata } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { ThrottlerGuard, ThrottlerModule } from '@nestjs/throttler';
import { nestApp } from '../apps/nest.js';
import type { Quotas } from '../load/quotas.js';
import type { Apps } from './peer.js';

/** The throttler's part of the root module, as its own manual sets it up. */
function throttlerModule(quotas: Quotas): ModuleMetadata {
  return {
    // The throttler called 'default' has no suffix on its headers.
    imports: [
      ThrottlerModule.forRoot(
        quotas.map(({ name, limit, windowMs }, at) => ({
          name: at === 0 ? 'default' : name,
          limit,
          ttl: windowMs,
        })),
      ),
    ],
    providers: [{ provide: APP_GUARD, useClass: ThrottlerGuard }],
  };
}

export const apps: Apps = {
  nest: (quotas) => nestApp('Fastify', throttlerModule(quotas)),
  'nest-express': (quotas) => nestApp('Express', throttlerModule(quotas)),
};
