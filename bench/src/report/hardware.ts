import { availableParallelism, cpus, machine, totalmem, type } from 'node:os';
import { startRedis } from '@headgate/rig';
import { settings } from '../settings.js';

/** One line on what the run is made on. */
export async function describeHardware(): Promise<string> {
  const redis = await startRedis();
  const info = await redis.command<string>('INFO', 'server').finally(() => redis.stop());
  // Node cannot name the processor on some Arm systems.
  const model = cpus()[0]?.model.replace(/^unknown$/, '') || machine();
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const versions = `Node ${process.versions.node}, Redis ${/redis_version:(\S+)/.exec(info)?.[1]} on loopback`;
  const warning = settings.quick ? ' This was a smoke run (`--quick`), whose figures mean nothing.' : '';
  return `Measured on ${availableParallelism()} cores (${model}), ${memory}, ${type()}, ${versions}.${warning}`;
}
