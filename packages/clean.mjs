// Removes what was built. The compiler leaves the output of a deleted source behind, which would then be published.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

for (const entry of readdirSync(import.meta.dirname, { withFileTypes: true }))
  if (entry.isDirectory())
    rmSync(join(import.meta.dirname, entry.name, 'dist'), { recursive: true, force: true });
