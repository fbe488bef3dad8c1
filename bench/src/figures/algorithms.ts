import type { Policy } from 'headgate';
import { listOf } from '../load/clients.js';
import { COLOURS, element, picture, saveImage, text } from '../report/svg.js';
import { busiestWindow, LIMIT, SPAN_MS, type Trace, trace, WINDOW_MS } from './trace.js';

const PANELS: Record<string, Omit<Policy, 'limit'>> = {
  'sliding-window (default)': {},
  'sliding-log': { algorithm: 'sliding-log' },
  'sliding-counter': { algorithm: 'sliding-counter' },
  'fixed-window': { algorithm: 'fixed-window' },
  'token-bucket, gcra': { algorithm: 'token-bucket' },
  'leaky-bucket, 30 s queue': { algorithm: 'leaky-bucket', queue: { maxWait: '30s' } },
};

const PLOT = { left: 230, width: 700, top: 84 };
const PANEL = 92;
const BAR_MS = 2_000;
const PIXELS_PER_REQUEST = 1.4;

function xOf(ms: number): number {
  return PLOT.left + (ms / SPAN_MS) * PLOT.width;
}

function panel(name: string, { admitted, refused }: Trace, top: number): string[] {
  const floor = top + PANEL - 14;
  const busiest = busiestWindow(admitted);
  const bars = listOf(SPAN_MS / BAR_MS, (slot) => {
    let y = floor;
    return [admitted, refused].flatMap((times) => {
      const height = times.filter((time) => Math.floor(time / BAR_MS) === slot).length * PIXELS_PER_REQUEST;
      const fill = times === admitted ? COLOURS.good : COLOURS.bad;
      y -= height;
      return height === 0 ? [] : element('rect', { x: xOf(slot * BAR_MS), y, width: 4, height, fill });
    });
  });
  const shade = { x: xOf(busiest.start), y: top, width: xOf(WINDOW_MS) - xOf(0), height: floor - top };
  return [
    element('rect', { ...shade, fill: COLOURS.good, opacity: 0.1 }),
    element('line', { x1: xOf(0), x2: xOf(SPAN_MS), y1: floor, y2: floor, stroke: COLOURS.faint }),
    ...bars.flat(),
    text(16, top + 30, name, { 'font-weight': 'bold', 'font-size': 14 }),
    text(16, top + 50, `Most in any one minute: ${busiest.count}`, {
      'font-weight': busiest.count > LIMIT ? 'bold' : 'normal',
    }),
    text(16, top + 66, `${admitted.length} admitted, ${refused.length} refused`, { fill: COLOURS.faint }),
  ];
}

async function main(): Promise<void> {
  const panels = Object.entries(PANELS);
  const bottom = PLOT.top + panels.length * PANEL;
  const parts = listOf(SPAN_MS / WINDOW_MS + 1, (minute) => {
    const x = xOf(minute * WINDOW_MS);
    return [
      element('line', { x1: x, x2: x, y1: PLOT.top, y2: bottom - 8, stroke: COLOURS.grid }),
      text(x, bottom + 6, `${minute} min`, { 'text-anchor': 'middle' }),
    ];
  }).flat();
  for (const [at, [name, policy]] of panels.entries()) {
    parts.push(...panel(name, await trace(policy), PLOT.top + at * PANEL));
  }
  const notes = [
    `One client sends ${LIMIT} requests just before the first minute ends, then three times its limit for two minutes, rests, and returns at half its limit.`,
    `Each bar is ${BAR_MS / 1_000} s of requests: blue admitted, orange refused. The shaded minute is the one that admitted the most.`,
  ].map((note, at) => text(16, 48 + at * 17, note, { fill: COLOURS.faint }));
  const title = `Each algorithm under the same traffic, at ${LIMIT} requests a minute`;
  saveImage('algorithms.svg', picture(title, 960, bottom + 22, [...notes, ...parts]));
}

void main();
