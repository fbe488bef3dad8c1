// The dashboard carries the libraries that only it uses, so that no app has to install them.
import { bundle, INSTALLED } from '../bundle.mjs';

await bundle(import.meta.dirname, {
  input: 'src/index.ts',
  external: INSTALLED,
  // The dashboard asks raw-body only for bytes, so it never needs the large tables of character sets.
  resolve: { alias: { 'iconv-lite': false } },
});
