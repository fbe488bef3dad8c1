import { CONTROL } from './control-features.js';
import { COUNTING } from './counting-features.js';
import { REQUESTS } from './request-features.js';
import type { Feature } from './scenario.js';

/** Every feature that runs on a request. */
export const FEATURES: Feature[] = [...COUNTING, ...REQUESTS, ...CONTROL];
