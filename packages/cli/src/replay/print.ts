import type { SkippedLines } from '../log/skipped.js';
import { formatCount, formatIdentity, modeOf, plural } from '../terminal.js';
import type { ClientReport, PolicyReport, Report } from './report.js';

const NAMED_LINES = 5;

function partOf(part: number, whole: number): string {
  return part === 0 ? '0' : `${formatCount(part)} (${Number(((100 * part) / whole).toPrecision(3))}%)`;
}

function refusals({ requests, refused, shadowed }: Report | PolicyReport): string {
  const inShadow = shadowed > 0 ? `, and ${partOf(shadowed, requests)} would be but for shadow` : '';
  return `${plural(requests, 'request')}: ${partOf(refused, requests)} refused${inShadow}`;
}

/** The client comes last, so that no length of its text can push the numbers out of line. */
function clientTable(clients: readonly ClientReport[]): string[] {
  const cell = (count: number | null): string => (count === null ? '?' : formatCount(count));
  const row = (cells: string[], client: string): string =>
    `${cells.map((text) => text.padStart(12)).join('')}  ${client}`;
  return [
    row(['Refused', 'Requests', 'Spared by'], 'Client'),
    ...clients.map(({ refused, shadowed, requests, limitToSpare, identity }) =>
      row([refused + shadowed, requests, limitToSpare].map(cell), formatIdentity(identity)),
    ),
  ];
}

function policyLines(policy: PolicyReport): string[] {
  const { name, enforced, clients, refusedClients, bans, limitToSpare, top, notes } = policy;
  if (!policy.replayed) return ['', `${name}: NOT REPLAYED`, ...notes.map((note) => `  ${note}`)];
  const about = policy.estimated ? 'About ' : '';
  const banned = bans > 0 ? `, ${plural(bans, 'ban')}` : '';
  const spared =
    limitToSpare &&
    `  A limit of ${formatCount(limitToSpare.p99)} would have spared 99% of clients, and ${formatCount(limitToSpare.p999)} would have spared 99.9%`;
  return [
    '',
    `${name} (${modeOf(enforced)})`,
    `  ${refusals(policy)}`,
    `  ${about}${plural(clients, 'client')}: ${partOf(refusedClients, clients)} over the limit${banned}`,
    ...(spared ? [spared] : []),
    ...(top.length > 0 ? clientTable(top) : []),
    ...notes.map((note) => `  Note: ${note}`),
  ];
}

function skippedLine({ reason, count, lines }: SkippedLines): string {
  const named = lines.slice(0, NAMED_LINES).map(({ file, line }) => `${file}:${line}`);
  const more = count > named.length ? ` and ${formatCount(count - named.length)} more` : '';
  return `  ${formatCount(count)} where the line ${reason}: ${named.join(', ')}${more}`;
}

/** A report for people. */
export function reportLines(report: Report): string[] {
  const { from, to, skipped, ignored, notes } = report;
  return [
    refusals(report),
    ...(from ? [`From ${from} to ${to}`] : []),
    ...(ignored > 0 ? [`Passed over ${plural(ignored, 'JSON line')} with no new request`] : []),
    ...report.policies.flatMap(policyLines),
    ...(skipped > 0
      ? ['', `Skipped ${plural(skipped, 'line')}`, ...report.skippedLines.map(skippedLine)]
      : []),
    ...(notes.length > 0 ? ['', ...notes.map((note) => `Note: ${note}`)] : []),
  ];
}
