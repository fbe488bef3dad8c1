import { call } from './calls.js';
import { byId, identityView, report } from './dom.js';
import type { Fields } from './wire.js';

/** The dialog that makes an override, for one client or for everyone. */
export class OverrideForm {
  readonly #dialog = byId<HTMLDialogElement>('override-dialog');
  readonly #form = byId<HTMLFormElement>('override-form');
  readonly #outcome = byId('override-outcome');
  #target: { identity: Fields } | { everyone: true } | undefined;

  constructor(onChange: () => unknown) {
    byId('cancel').onclick = () => this.#dialog.close();
    this.#form.onsubmit = async (event) => {
      event.preventDefault();
      const apply = byId<HTMLButtonElement>('apply');
      apply.disabled = true;
      await report(this.#outcome, async () => {
        const { kind, amount, ...rest } = Object.fromEntries(new FormData(this.#form));
        await call('override', { ...rest, [`${kind}`]: Number(amount), ...this.#target });
        this.#dialog.close();
        await onChange();
        return '';
      });
      apply.disabled = false;
    };
  }

  /** Without a `likely` policy none is chosen, so that haste cannot change the wrong one. */
  open(who: Fields | 'everyone', likely = ''): void {
    byId<HTMLSelectElement>('override-policy').value = likely;
    const brake = who === 'everyone';
    this.#target = brake ? { everyone: true } : { identity: who };
    byId('override-title').textContent = brake ? 'Emergency brake' : 'Override for one client';
    byId('override-target').replaceChildren(
      brake ? 'This changes the limit of every client, on every instance.' : identityView(who),
    );
    this.#outcome.textContent = '';
    this.#dialog.showModal();
  }
}
