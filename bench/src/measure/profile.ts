import { mkdirSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { basename, join } from 'node:path';

const FOLDER = join(__dirname, '../../profiles');
const SHOWN = 25;

/** Writes a CPU profile of `work` in this thread. Gives its path, and the functions with the most own time. */
export async function profile(name: string, work: () => Promise<unknown>): Promise<string> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.setSamplingInterval', { interval: 200 });
  await session.post('Profiler.start');
  await work();
  const { profile } = await session.post('Profiler.stop');
  session.disconnect();

  const file = join(FOLDER, `${name.toLowerCase().replace(/\W+/g, '-')}.cpuprofile`);
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(file, JSON.stringify(profile));

  const hits = new Map<string, number>();
  for (const { callFrame, hitCount = 0 } of profile.nodes) {
    const place = `${callFrame.functionName} ${basename(callFrame.url)}:${callFrame.lineNumber + 1}`;
    hits.set(place, (hits.get(place) ?? 0) + hitCount);
  }
  const total = [...hits.values()].reduce((sum, count) => sum + count);
  const busiest = [...hits].sort(([, a], [, b]) => b - a).slice(0, SHOWN);
  const lines = busiest.map(
    ([place, count]) => `${((count / total) * 100).toFixed(1).padStart(7)}% ${place}`,
  );
  return [file, ...lines].join('\n');
}
