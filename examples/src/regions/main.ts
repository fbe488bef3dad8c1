import { DISTANCE_MS, runScenario } from './scenario.js';

console.log(
  `One client, 600 requests a minute worldwide, three regions ${DISTANCE_MS} ms from the home Redis.`,
);
void runScenario().then(console.table);
