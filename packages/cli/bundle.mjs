// The command carries the libraries that only it uses, such as pino, so that no app has to install them.
import { bundle, INSTALLED } from '../bundle.mjs';

await bundle(import.meta.dirname, { input: 'src/main.ts', external: INSTALLED });
