import { call, poll } from './calls.js';
import { ClientDesk } from './client-desk.js';
import { byId } from './dom.js';
import { showHealth } from './health.js';
import { Instances } from './instances.js';
import { Lists } from './lists.js';
import { OverrideForm } from './override-form.js';
import { PolicyGrid } from './policy-grid.js';

const FIGURES_EVERY_MS = 1000;
/** Listing overrides and bans is work for the store, so it is done seldom. */
const LISTS_EVERY_MS = 10_000;
const OUTAGE =
  'The store is down, so each policy’s onStoreError decides. The charts stay live; look-ups and changes have to wait.';

const instances = new Instances();
const grid = new PolicyGrid();
const overrideForm = new OverrideForm(changed);
const desk = new ClientDesk(overrideForm, changed);
const lists = new Lists((identity) => desk.open(identity), changed);
const picker = byId<HTMLSelectElement>('instance');

async function changed(): Promise<void> {
  await Promise.all([lists.refresh('change'), desk.refresh()]);
}

/** Replaces a list's options only if they differ, since that closes an open menu. */
function offer(list: HTMLElement, options: [label: string, value: string][]): void {
  const wanted = JSON.stringify(options);
  if (list.dataset.options === wanted) return;
  list.dataset.options = wanted;
  list.replaceChildren(...options.map(([label, value]) => new Option(label, value)));
}

function suggest(id: string, values: string[]): void {
  offer(
    byId(id),
    [...new Set(values)].map((value) => [value, value]),
  );
}

function warn(message: string): void {
  const alert = byId('alert');
  // A screen reader announces every change of an alert.
  if (alert.textContent !== message) alert.textContent = message;
}

function show(): void {
  const { shown } = instances;
  if (shown === undefined) return;
  const { policies, store, hotKeys } = shown.latest;
  offer(
    picker,
    instances.all.map(({ id, name }) => [name, id]),
  );
  picker.value = instances.chosen;
  warn(store.breaker === 'closed' ? '' : OUTAGE);
  showHealth(shown.latest);
  grid.show(shown);
  lists.showHotKeys(hotKeys);
  const fields = policies.flatMap(({ by }) => by).filter((field) => field !== 'global');
  suggest('field-names', ['ip', 'user', 'apiKey', ...fields]);
  suggest(
    'override-policy',
    policies.map(({ name }) => name),
  );
}

picker.onchange = () => {
  instances.chosen = picker.value;
  show();
};
byId('brake').onclick = () => overrideForm.open('everyone');

void poll(FIGURES_EVERY_MS, async () => {
  try {
    instances.add(await call('overview'));
    show();
  } catch (error) {
    instances.lose();
    warn(`These figures are out of date. ${(error as Error).message}`);
  }
});

void poll(LISTS_EVERY_MS, async () => {
  // The other poll reports a server that does not answer.
  const [descriptions] = await Promise.all([call('policies').catch(() => undefined), lists.refresh('poll')]);
  if (descriptions) grid.summaries = new Map(descriptions.map(({ name, summary }) => [name, summary]));
  grid.show(instances.shown);
});
