import { type Meter, type MeterProvider, metrics } from '@opentelemetry/api';
import type { Limiter } from 'headgate';
import {
  assertMetricsArguments,
  MetricsFeed,
  type MetricsOptions,
  OBSERVED_METRICS,
  withMethods,
} from 'headgate/internal';
import * as v from 'valibot';

/** Options of {@link openTelemetryMetrics}. */
export interface OpenTelemetryOptions extends MetricsOptions {
  /** Where the metrics go. Default: the global provider, which has to be set by now. */
  meterProvider?: MeterProvider;
}

const ownFields = { meterProvider: v.optional(withMethods(['getMeter'], "OpenTelemetry's MeterProvider")) };
const feeds = new WeakMap<MeterProvider, MetricsFeed>();

function createFeed(meter: Meter): MetricsFeed {
  const feed = new MetricsFeed(({ name, help, unit, buckets }) => {
    const advice = { explicitBucketBoundaries: [...buckets] };
    const histogram = meter.createHistogram(name, { description: help, unit, advice });
    return (seconds, labels) => histogram.record(seconds, labels);
  });
  for (const metric of OBSERVED_METRICS) {
    const create = metric.type === 'counter' ? 'createObservableCounter' : 'createObservableGauge';
    meter[create](metric.name, { description: metric.help, unit: metric.unit }).addCallback((result) => {
      for (const [value, labels] of feed.read(metric)) result.observe(value, labels);
    });
  }
  return feed;
}

/**
 * Reports a limiter's metrics through OpenTelemetry. Gives a function that stops following the limiter.
 *
 * @example
 * sdk.start();
 * openTelemetryMetrics(limiter);
 */
export function openTelemetryMetrics(limiter: Limiter, options: OpenTelemetryOptions = {}): () => void {
  assertMetricsArguments(limiter, options, ownFields);
  const { meterProvider = metrics.getMeterProvider(), name } = options;
  const feed = feeds.get(meterProvider) ?? createFeed(meterProvider.getMeter('headgate'));
  feeds.set(meterProvider, feed);
  return feed.add(limiter, name);
}
