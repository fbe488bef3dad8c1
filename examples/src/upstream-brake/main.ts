import { runScenario } from './scenario.js';

console.log('Clients send 20 requests a second. For five seconds the provider takes only 6.');
void runScenario([20, 6, 6, 6, 6, 6, 20, 20, 20]).then(console.table);
