import type { Usage } from 'headgate';
import { call } from './calls.js';
import { byId, type Content, el, fillTable, identityView, report } from './dom.js';
import { change, count, dateTime, span } from './format.js';
import type { OverrideForm } from './override-form.js';
import type { Fields, Standing } from './wire.js';

function fieldRow(field: string, value: string): HTMLElement {
  const plain = { autocomplete: 'off', spellcheck: false } as const;
  const name = el('input', {
    ...plain,
    name: 'field',
    ariaLabel: 'Field',
    placeholder: 'field',
    value: field,
  });
  name.setAttribute('list', 'field-names');
  const text = el('input', { ...plain, name: 'value', ariaLabel: 'Value', placeholder: 'value', value });
  return el('div', { className: 'pair' }, name, text);
}

function usageRow({ name, limit, remaining, resetMs }: Usage): Content[] {
  const left = el('meter', { max: limit || 1, value: remaining, low: limit / 5, optimum: limit });
  const amount = el('span', { className: 'left' }, left, `${count(remaining)} of ${count(limit)}`);
  return [name, amount, resetMs > 0 ? span(resetMs) : '–'];
}

function notes({ bans, overrides }: Standing): HTMLElement[] {
  const note = (className: string, text: string, { until, reason }: { until: number; reason: string }) =>
    el('li', { className }, `${text} until ${dateTime(until)}: `, el('bdi', {}, reason));
  return [
    ...bans.map((ban) => note('bad', `Banned on ${ban.policy}`, ban)),
    ...overrides.map((override) =>
      note('', `Override on ${override.policy}, ${change(override)},`, override),
    ),
  ];
}

/** Look-up, reset, unban and override for one client. */
export class ClientDesk {
  readonly #form = byId<HTMLFormElement>('lookup');
  readonly #fields = byId('fields');
  readonly #outcome = byId('client-outcome');
  /** The client that is shown. Actions go by this and not by the inputs, which may have been edited since. */
  #identity: Fields | undefined;
  /** The policy of which it has the least left. */
  #tightest: string | undefined;

  constructor(overrideForm: OverrideForm, onChange: () => unknown) {
    this.#fields.append(fieldRow('ip', ''));
    byId('add-field').onclick = () => this.#fields.append(fieldRow('', ''));
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      void this.#lookUp(this.#typed());
    };
    const act = (id: string, action: (identity: Fields) => Promise<string>): void => {
      byId(id).onclick = () =>
        report(this.#outcome, async () => {
          const outcome = await action(this.#identity as Fields);
          await onChange();
          return outcome;
        });
    };
    act('reset', async (identity) => {
      await call('reset', { identity });
      return 'Usage was reset.';
    });
    act('unban', async (identity) =>
      (await call('unban', { identity })).unbanned ? 'The ban was lifted.' : 'This client was not banned.',
    );
    byId('override').onclick = () => overrideForm.open(this.#identity as Fields, this.#tightest);
  }

  /** Shows a client that was picked from a list. */
  open(identity: Fields): Promise<void> {
    this.#fields.replaceChildren(...Object.entries(identity).map(([field, value]) => fieldRow(field, value)));
    this.#form.scrollIntoView({ block: 'nearest' });
    return this.#lookUp(identity);
  }

  /** Reads the shown client's standing again. */
  async refresh(): Promise<void> {
    const identity = this.#identity;
    if (identity === undefined) return;
    const standing = await call('lookup', { identity });
    // A later look-up has overtaken this one.
    if (identity !== this.#identity) return;
    this.#tightest = standing.usage.toSorted((a, b) => a.remaining - b.remaining)[0]?.name;
    byId('who').replaceChildren(identityView(identity));
    byId('notes').replaceChildren(...notes(standing));
    fillTable('usage', standing.usage.map(usageRow), 'No enforced policy counts this client.');
    byId('standing').hidden = false;
  }

  #lookUp(identity: Fields): Promise<void> {
    byId('standing').hidden = true;
    this.#identity = undefined;
    return report(this.#outcome, async () => {
      if (Object.keys(identity).length === 0) throw new Error('Give a field and its value.');
      this.#identity = identity;
      await this.refresh().catch((error: unknown) => {
        if (identity === this.#identity) this.#identity = undefined;
        throw error;
      });
      return '';
    });
  }

  #typed(): Fields {
    const data = new FormData(this.#form);
    const values = data.getAll('value');
    const pairs = data.getAll('field').map((field, at) => [field, values[at]].map((it) => `${it}`.trim()));
    return Object.fromEntries(pairs.filter(([field, value]) => field && value));
  }
}
