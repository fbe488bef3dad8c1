export { fieldError, quote } from './base/errors.js';
export { callback, fields, flag, oneOf, validate, wholeNumber, withMethods } from './base/validate.js';
export { reportProblem } from './limiter/create-limiter.js';
export { overrideDataSchema } from './limiter/override.js';
export { policyDataSchema } from './policy/schema.js';
export { duration, toMs } from './time/duration.js';
