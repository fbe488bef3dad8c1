import { isWanted } from '../settings.js';

/** Measures a row, if it is wanted. One that fails its own checks is left out, and fails the run. */
export async function measureRow(row: string, measure: (row: string) => Promise<void>): Promise<void> {
  if (!isWanted(row)) return;
  console.error(`… ${row}`);
  try {
    await measure(row);
  } catch (error) {
    console.error(`FAILED ${row}:`, error);
    process.exitCode = 1;
  }
}
