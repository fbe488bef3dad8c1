import { writeSync } from 'node:fs';

// Loaded ahead of the command, to tell what its whole process used.
process.on('exit', () => writeSync(2, JSON.stringify(process.resourceUsage())));
