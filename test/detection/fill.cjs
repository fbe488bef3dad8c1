// Fills every table of a detector with long values, and prints the bytes that it then holds.
const { Detector } = require('../../packages/core/dist/detection/detector.js');
const { newVisitor } = require('../../packages/core/dist/detection/keys.js');
const { parseAddress } = require('../../packages/core/dist/identity/address.js');

function bytesHeld() {
  gc();
  gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const long = (index) => `${index}${' 1 Ω'.repeat(300)}`;
const addressOf = (index) => parseAddress(`${1 + (index >> 16)}.${(index >> 8) & 255}.${index & 255}.1`);

const before = bytesHeld();
const detector = new Detector({ ipv6Subnet: 56, onChange() {} });
let sent = 0;
for (let minute = 0; minute < 80; minute++) {
  // Another 300 agents are common in each five minutes, because the detector keeps the text of common agents.
  for (let count = 0; count < 1_500; count++, sent++) {
    const agent = long(300 * Math.floor(minute / 5) + Math.floor(count / 5));
    const visitor = newVisitor(addressOf(sent), agent, count % 97 ? undefined : long(sent).slice(0, 65));
    detector.observe(visitor, minute * 60_000);
    if (count % 97 === 0 || count % 89 === 0) detector.penalize(visitor, 'banned', minute * 60_000);
    else detector.answered(visitor, 404, minute * 60_000);
  }
}
for (let index = 0; index < 20_000; index++) {
  detector.adopt({ id: `agent:${index}`, agent: long(index) }, Number.POSITIVE_INFINITY);
  for (const kind of ['failures', 'reputation'])
    detector.adopt({ kind, account: `${kind} ${index}` }, Number.POSITIVE_INFINITY);
  detector.dismiss({ ip: addressOf(index).text }, Number.POSITIVE_INFINITY);
}
console.log(bytesHeld() - before);
detector.findings();
