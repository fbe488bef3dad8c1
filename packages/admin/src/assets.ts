import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

const PUBLIC = join(__dirname, '../public');
// By way of the package's root, so that it is the compiled scripts whether this runs from src or dist.
const SCRIPTS = join(__dirname, '../dist/page');

/** Every file that the page loads, by its name. No path is ever made from a request. */
export function listAssets(): Map<string, string> {
  const scripts = readdirSync(SCRIPTS).filter((name) => name.endsWith('.js'));
  return new Map([
    ...scripts.map((name) => [name, join(SCRIPTS, name)] as const),
    ['style.css', join(PUBLIC, 'style.css')],
    ['icon.svg', join(PUBLIC, 'icon.svg')],
    ['uplot.js', require.resolve('uplot/dist/uPlot.iife.min.js')],
    ['uplot.css', require.resolve('uplot/dist/uPlot.min.css')],
  ]);
}

/**
 * The page for `url`. Its links are relative, so it works under any mount path and behind a proxy that
 * strips a prefix. At `/admin` they need the `admin/` that at `/admin/` they do not.
 */
export async function renderPage(url: string): Promise<string> {
  const [path = ''] = url.split('?');
  const last = path.slice(path.lastIndexOf('/') + 1).replace(/\W/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const page = await readFile(join(PUBLIC, 'index.html'), 'utf8');
  return last === '' ? page : page.replaceAll('"./assets/', `"./${last}/assets/`);
}
