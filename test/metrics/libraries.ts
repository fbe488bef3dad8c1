import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { openTelemetryMetrics } from 'headgate/opentelemetry';
import { prometheusMetrics } from 'headgate/prometheus';
import { Registry } from 'prom-client';
import { expect } from 'vitest';

/** Collects when a test asks. */
export class Reader extends MetricReader {
  async onShutdown() {}
  async onForceFlush() {}

  async metrics() {
    const { resourceMetrics, errors } = await this.collect();
    expect(errors).toEqual([]);
    return resourceMetrics.scopeMetrics.flatMap(({ metrics }) => metrics);
  }
}

const series = (name, labels) =>
  `${name}{${Object.entries(labels)
    .map((pair) => pair.join('='))
    .sort()}}`;

/** Each gives `add(limiter, options)`, and `collect()` with all series in one spelling. */
export const LIBRARIES = {
  'prom-client': () => {
    const registry = new Registry();
    const bare = (name) => name.replace(/^headgate_|_(total|seconds|ratio)/g, '');
    return {
      add: (limiter, options?) => prometheusMetrics(limiter, { registry, ...options }),
      collect: async () =>
        Object.fromEntries(
          (await registry.getMetricsAsJSON()).flatMap(({ name, values }) =>
            values
              .filter(({ labels }) => !('le' in labels))
              .map(({ metricName = name, labels, value }) => [series(bare(metricName), labels), value]),
          ),
        ),
    };
  },
  OpenTelemetry: () => {
    const reader = new Reader();
    const meterProvider = new MeterProvider({ readers: [reader] });
    const parts = (value) =>
      Object.entries(typeof value === 'number' ? { '': value } : { _sum: value.sum, _count: value.count });
    const bare = (name) => name.split('.').slice(1).join('_');
    return {
      add: (limiter, options?) => openTelemetryMetrics(limiter, { meterProvider, ...options }),
      collect: async () =>
        Object.fromEntries(
          (await reader.metrics()).flatMap(({ descriptor, dataPoints }) =>
            dataPoints.flatMap(({ attributes, value }) =>
              parts(value).map(([suffix, part]) => [
                series(bare(descriptor.name) + suffix, attributes),
                part,
              ]),
            ),
          ),
        ),
    };
  },
};
