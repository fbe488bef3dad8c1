import { BlockList } from 'node:net';

export const LOOPBACK = ['127.0.0.0/8', '::1'];
export const PRIVATE = [
  ...LOOPBACK,
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '169.254.0.0/16',
  'fc00::/7',
  'fe80::/10',
];

const privateIPv4 = new BlockList();
for (const range of PRIVATE.filter((text) => text.includes('.'))) {
  const [network = '', length] = range.split('/');
  privateIPv4.addSubnet(network, Number(length));
}

/** For reading addresses, which `AddressSet` is built on. That is the faster way to ask. */
export function isPrivateIPv4(text: string): boolean {
  return privateIPv4.check(text);
}
