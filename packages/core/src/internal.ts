export { MAX_GRANT_IDS } from './algorithms/balance.js';
export { MAX_DISTINCT_LIMIT, MEMBER_STEP } from './algorithms/distinct.js';
export { MAX_LOG_LIMIT, SLICES } from './algorithms/sliding-window.js';
export { isAutomatic } from './bans/bans.js';
export { duration, toMs } from './config/duration.js';
export { fieldError, quote } from './config/errors.js';
export {
  callback,
  clockSchema,
  fields,
  flag,
  oneOf,
  table,
  validate,
  wholeNumber,
  withMethods,
} from './config/validate.js';
export { subjectOf } from './detection/anomaly.js';
export { idOf } from './detection/keys.js';
export { LEARNING_MINUTES } from './detection/past.js';
export { DistinctSketch } from './events/distinct.js';
export { walkForwarded } from './http/forwarded.js';
export { limiterFor } from './http/limits.js';
export { groupHeaders } from './http/node/header-list.js';
export { toRouteOptions } from './http/route.js';
export { compileTrust, isPrivate } from './http/trust.js';
export { parseAddress } from './identity/address.js';
export type { Core } from './limiter/core.js';
export { coreOf, replayRequest } from './limiter/create-limiter.js';
export type { InstanceReport } from './limiter/fleet.js';
export { settingFields } from './limiter/options.js';
export type { RequestDecision } from './limiter/request-decision.js';
export {
  OBSERVED_METRICS,
  type ObservedMetric,
  prometheusName,
  type TimedMetric,
} from './metrics/catalogue.js';
export { assertMetricsArguments, MetricsFeed, type MetricsOptions } from './metrics/feed.js';
export { overrideDataSchema } from './overrides/override.js';
export type { CompiledPolicy } from './policy/compile.js';
export { policyDataSchema } from './policy/schema.js';
export { isRefunded, isSuccess } from './policy/statuses.js';
export { type PolicyCheck, receiptOf } from './store/check.js';
