export { type ConformanceCase, storeConformance } from './testing/conformance.js';
export { type ManualClock, manualClock } from './testing/manual-clock.js';
