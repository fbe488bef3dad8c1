import assert from 'node:assert/strict';
import { type Figure, medianOf } from '../measure/figure.js';
import { bytesHeld } from '../measure/heap.js';
import type { Contestant, Lane } from '../measure/turns.js';
import { TASKS, type Task } from './tasks.js';

function taskNamed(name: string): Task {
  const task = TASKS.find((each) => each.name === name);
  assert(task);
  return task;
}

/** One task, with the lanes `small` and `large`. */
export async function taskContestant(name: string): Promise<Contestant> {
  const { at, sizes } = taskNamed(name);
  const laneOf = async (size: number): Promise<Lane> => {
    const work = await at(size);
    return async (count): Promise<void> => {
      for (let done = 0; done < count; done++) await work();
    };
  };
  return { lanes: { small: await laneOf(sizes[0]), large: await laneOf(sizes[1]) } };
}

/** The kilobytes that each further copy of what a task builds takes up. */
export async function kilobytesBuilt(name: string, size: number): Promise<Figure> {
  const work = await taskNamed(name).at(size);
  // The first copy also loads and compiles code.
  const built = [await work()];
  const steps: number[] = [];
  for (let before = bytesHeld(); built.length <= 3; ) {
    built.push(await work());
    const after = bytesHeld();
    steps.push((after - before) / 1_000);
    before = after;
  }
  return medianOf(steps);
}
