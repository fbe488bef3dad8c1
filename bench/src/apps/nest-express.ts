import type { Framework } from './framework.js';
import { nestOn } from './nest.js';

/** The apps on NestJS and Express. */
export const framework: Framework = nestOn('Express');
