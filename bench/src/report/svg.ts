import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The folder of the documentation. */
export const DOCS = join(__dirname, '../../../docs');

/** Blue and orange stay apart for colour-blind readers. */
export const COLOURS = { good: '#1f6feb', bad: '#e8833a', ink: '#1f2328', faint: '#656d76', grid: '#d8dee4' };

type Attributes = Record<string, string | number>;

function escaped(value: string | number): string {
  if (typeof value === 'number') return String(Math.round(value * 100) / 100);
  return value.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** An element, with any text that it holds. */
export function element(name: string, attributes: Attributes, content = ''): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
  return `<${name}${pairs.join('')}>${escaped(content)}</${name}>`;
}

/** A line of text. */
export function text(x: number, y: number, content: string, attributes: Attributes = {}): string {
  return element('text', { x, y, fill: COLOURS.ink, ...attributes }, content);
}

/** A whole picture, on white so that it reads on a dark page too. */
export function picture(title: string, width: number, height: number, parts: readonly string[]): string {
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img" font-family="Helvetica, Arial, sans-serif" font-size="12">`,
    element('title', {}, title),
    element('rect', { width, height, fill: 'white' }),
    text(16, 28, title, { 'font-size': 16, 'font-weight': 'bold' }),
    ...parts,
    '</svg>\n',
  ].join('\n');
}

/** Writes a picture to docs/images. */
export function saveImage(name: string, svg: string): void {
  mkdirSync(join(DOCS, 'images'), { recursive: true });
  writeFileSync(join(DOCS, 'images', name), svg);
}
