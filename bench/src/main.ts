import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describeHardware } from './report/hardware.js';
import { drawChart, replaceBlock } from './report/page.js';
import { type Table, toMarkdown } from './report/table.js';
import { moduleOf, SECTIONS } from './sections.js';
import { settings } from './settings.js';

const USAGE = `npm run bench -- [section…] [options]

Sections: ${SECTIONS.join(', ')}. Default: all.

  --rows REGEX  Only the rows whose names match, in any case. A run prints each name as it goes.
  --profile     After each row, profile Headgate alone into bench/profiles, and print its busiest functions.
  --quick       A smoke run with no warm-up. Its figures mean nothing.
  --write       Put the tables into docs/benchmarks.md, and draw docs/images/speed.svg.

leases, shedding and replay take no profile, and are no shorter under --quick.`;

/** Runs a section in a process of its own. Gives no tables if it crashed. */
async function run(section: string): Promise<{ tables: Table[]; sound: boolean }> {
  const child = fork(join(__dirname, 'section-process.js'), process.argv.slice(2), {
    execArgv: ['--expose-gc'],
  });
  let tables: Table[] = [];
  child.once('message', (message: Table[]) => {
    tables = message.filter(({ rows }) => rows.length > 0);
  });
  child.send(moduleOf(section));
  const [code] = await once(child, 'close');
  return { tables, sound: code === 0 };
}

function usageProblem(): string | undefined {
  const unknown = settings.sections.find((section) => !SECTIONS.includes(section));
  if (unknown !== undefined) return `There is no section '${unknown}'.`;
  if (settings.write && settings.rows !== undefined) return '--write takes whole sections. Leave out --rows.';
  if (settings.rows !== undefined && settings.sections.length === 0) return '--rows needs a section.';
  return undefined;
}

async function main(): Promise<void> {
  const problem = usageProblem();
  if (problem || settings.help) {
    console.log(problem ? `${problem}\n\n${USAGE}` : USAGE);
    process.exitCode = problem ? 2 : 0;
    return;
  }
  const hardware = await describeHardware();
  console.log(`${hardware}\n`);
  for (const section of settings.sections.length > 0 ? settings.sections : SECTIONS) {
    const start = performance.now();
    const { tables, sound } = await run(section);
    const markdown = tables.map(toMarkdown).join('\n\n');
    console.log(`\n${markdown || `No rows in ${section}.`}\n`);
    console.error(`${section} took ${Math.round((performance.now() - start) / 1_000)} s.\n`);
    if (!sound) {
      console.error(`${section} FAILED: see above. It is not written.\n`);
      process.exitCode = 1;
    } else if (settings.write) {
      replaceBlock(section, markdown);
      replaceBlock('hardware', hardware);
      drawChart();
    }
  }
}

void main();
