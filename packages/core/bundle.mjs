// Joins the core's modules, and the parts of its libraries that it uses, into a few files in dist/bundle. Node takes
// three times as long to load the modules one by one, and a user's bundler cannot drop unused parts of CommonJS.
import { bundle } from '../bundle.mjs';

await bundle(import.meta.dirname, {
  input: {
    index: 'src/index.ts',
    adapter: 'src/adapter.ts',
    store: 'src/store.ts',
    testing: 'src/testing.ts',
    internal: 'src/internal.ts',
    web: 'src/web.ts',
    duration: 'src/config/duration.ts',
  },
});
