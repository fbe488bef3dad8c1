import type { Fields } from './wire.js';

export type Content = Node | string;

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** Makes an element. Strings become text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(label: Content, onclick: () => unknown, className = ''): HTMLButtonElement {
  return el('button', { type: 'button', className, onclick }, label);
}

/** A client's fields. Each value is isolated, so that its writing direction cannot reorder its neighbours. */
export function identityView(identity: Fields): HTMLElement {
  const parts = Object.entries(identity).map(([field, value]) =>
    el('span', {}, el('small', {}, field), ' ', el('bdi', {}, value)),
  );
  return el('span', { className: 'identity' }, ...parts);
}

/** Replaces a table's rows, or says `empty` if there are none. */
export function fillTable(id: string, rows: Content[][], empty: string): void {
  const body = byId<HTMLTableElement>(id).tBodies[0] as HTMLTableSectionElement;
  const filled = rows.map((cells) => el('tr', {}, ...cells.map((cell) => el('td', {}, cell))));
  const note = el('tr', {}, el('td', { colSpan: 9, className: 'empty' }, empty));
  body.replaceChildren(...(rows.length > 0 ? filled : [note]));
}

/** Whether somebody is about to press something in `element`, so that it should not move. */
export function isInUse(element: HTMLElement): boolean {
  // On a touch screen, what was last tapped counts as hovered for good.
  const pressing = matchMedia('(hover: none)').matches ? ':active' : ':hover';
  return element.querySelector(`button:is(${pressing}, :focus-visible)`) !== null;
}

/** Runs an operator's action, and tells in `output` what came of it. */
export async function report(output: HTMLElement, action: () => Promise<string>): Promise<void> {
  output.textContent = '';
  try {
    output.textContent = await action();
    output.className = 'good';
  } catch (error) {
    output.textContent = (error as Error).message;
    output.className = 'bad';
  }
}
