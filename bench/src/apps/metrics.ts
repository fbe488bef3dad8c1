import assert from 'node:assert/strict';
import type { Limiter } from 'headgate';

// The libraries are loaded on use, so that the many threads without metrics start sooner.

/** Headgate, with its Prometheus metrics registered. */
export const WITH_METRICS = 'Headgate, Prometheus';

/** A limiter's metrics. */
export interface Metrics {
  /** Collects them all, as a scrape does. Gives how many decisions they count. */
  scrape(): Promise<number>;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Registers the limiter with a prom-client registry of its own. */
export async function withPrometheus(limiter: Limiter): Promise<Metrics> {
  const registry = new (await import('prom-client')).Registry();
  (await import('headgate/prometheus')).prometheusMetrics(limiter, { registry });
  return {
    async scrape(): Promise<number> {
      const lines = (await registry.metrics()).matchAll(/^headgate_decisions_total\{.*\} (\d+)$/gm);
      return sum([...lines].map(([, count]) => Number(count)));
    },
  };
}

/** Registers the limiter with an OpenTelemetry meter provider of its own. */
export async function withOpenTelemetry(limiter: Limiter): Promise<Metrics> {
  const { MeterProvider, MetricReader } = await import('@opentelemetry/sdk-metrics');
  const reader = new (class extends MetricReader {
    protected async onShutdown(): Promise<void> {}
    protected async onForceFlush(): Promise<void> {}
  })();
  const meterProvider = new MeterProvider({ readers: [reader] });
  (await import('headgate/opentelemetry')).openTelemetryMetrics(limiter, { meterProvider });
  return {
    async scrape(): Promise<number> {
      const all = (await reader.collect()).resourceMetrics.scopeMetrics.flatMap(({ metrics }) => metrics);
      const decisions = all.find(({ descriptor }) => descriptor.name === 'headgate.decisions');
      return sum(decisions?.dataPoints.map(({ value }) => Number(value)) ?? []);
    },
  };
}

/** Throws unless the metrics count this many decisions, or more. */
export async function assertScraped(metrics: Metrics, least: number): Promise<void> {
  assert((await metrics.scrape()) >= least, 'The metrics missed decisions.');
}
