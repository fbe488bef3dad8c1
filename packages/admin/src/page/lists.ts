import type { Ban, HotKey, Override } from 'headgate';
import { call } from './calls.js';
import { button, byId, type Content, el, fillTable, identityView, isInUse, report } from './dom.js';
import { change, count, dateTime } from './format.js';
import type { Excerpt, Fields } from './wire.js';

/** The tables of hot keys, overrides and bans. */
export class Lists {
  readonly #pick: (identity: Fields) => unknown;
  readonly #onChange: () => unknown;

  constructor(pick: (identity: Fields) => unknown, onChange: () => unknown) {
    this.#pick = pick;
    this.#onChange = onChange;
  }

  showHotKeys(hotKeys: readonly HotKey[]): void {
    if (isInUse(byId('hot-keys'))) return;
    const rows = hotKeys.map(({ identity, policy, requests, refused }) => [
      this.#client(identity),
      policy,
      count(requests),
      el('span', { className: refused > 0 ? 'bad' : 'muted' }, count(refused)),
    ]);
    fillTable('hot-keys', rows, 'No requests lately.');
  }

  /** Reads the overrides and bans from the store. A poll leaves alone a table that is being used. */
  async refresh(cause: 'poll' | 'change'): Promise<void> {
    await Promise.all([
      this.#load('overrides', cause, call('overrides'), (override) => this.#overrideRow(override)),
      this.#load('bans', cause, call('bans'), (ban) => this.#banRow(ban)),
    ]);
  }

  async #load<Item>(
    id: string,
    cause: 'poll' | 'change',
    answer: Promise<Excerpt<Item>>,
    toRow: (item: Item) => Content[],
  ): Promise<void> {
    try {
      const { items, total } = await answer;
      if (cause === 'poll' && isInUse(byId(id))) return;
      fillTable(id, items.map(toRow), 'None in force.');
      byId(`${id}-count`).textContent =
        total > items.length ? `newest ${items.length} of ${count(total)}` : '';
    } catch (error) {
      fillTable(id, [], `Cannot be listed now. ${(error as Error).message}`);
      byId(`${id}-count`).textContent = '';
    }
  }

  #overrideRow(override: Override): Content[] {
    const { id, identity, policy, until, owner, reason, source } = override;
    return [
      identity ? this.#client(identity) : el('span', { className: 'badge refused' }, 'everyone'),
      `${policy}, ${change(override)}`,
      dateTime(until),
      el('bdi', {}, `${owner}: ${reason}`),
      source === 'declared'
        ? el('small', {}, 'set with the policies')
        : this.#action('Revoke', 'overrides', () => call('revoke', { id })),
    ];
  }

  #banRow({ identity, policy, until, reason }: Ban): Content[] {
    const unban = this.#action('Unban', 'bans', () => call('unban', { identity, policies: [policy] }));
    return [this.#client(identity), policy, dateTime(until), el('bdi', {}, reason), unban];
  }

  #client(identity: Fields): Content {
    return button(identityView(identity), () => this.#pick(identity), 'link');
  }

  #action(label: string, list: string, run: () => Promise<unknown>): Content {
    return button(label, () =>
      report(byId(`${list}-outcome`), async () => {
        await run();
        await this.#onChange();
        return '';
      }),
    );
  }
}
