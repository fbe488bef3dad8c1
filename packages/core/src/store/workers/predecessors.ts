import { fingerprint } from '../../runtime/platform.js';
import type { Site, Sources } from './call-site.js';

/** What tells a limiter from the app's others. */
export interface Description extends Site {
  /** A hash of its policies. */
  readonly policies: string;
  /** For each policy, a hash of its name or else of what it counts, which leaves out its limit. */
  readonly outlines: string[];
  /** Those of the outlines that stand for names. */
  readonly names: string[];
  /** How many limiters this worker had made before it at the same site with the same policies. */
  readonly repeat: number;
  /** How many limiters this worker had made before it in all. */
  readonly order: number;
  /** Whether it was made after the worker began to listen, which may be in another order in each worker. */
  readonly isLazy: boolean;
  readonly madeAt: number;
}

/** A limiter that some worker has made, as it was last described. */
export interface KnownLimiter extends Description {
  readonly id: string;
}

/** A hash that is the same for one limiter in all workers that run the same code with the same settings. */
export function keyOf({ file, version, position, policies, repeat }: Description): string {
  return fingerprint([file, version, position, policies, repeat]);
}

function isAlike(own: Description, other: Description): boolean {
  return other.outlines.some((outline) => own.outlines.includes(outline));
}

function sharesName(own: Description, other: Description): boolean {
  return other.names.some((name) => own.names.includes(name));
}

/**
 * Whether two limiters without a policy in common may yet be one, whose unnamed policies have changed. Those with
 * different names are different, such as the limiters that one line makes for two tenants.
 */
function mayHaveChanged(own: Description, other: Description): boolean {
  const haveUnnamed = [own, other].every(({ names, outlines }) => names.length < outlines.length);
  return haveUnnamed && (own.names.length === 0 || other.names.length === 0);
}

/** Whether `other` can be `own`, or what `own` was before a deploy. */
function canPrecede(own: Description, other: Description, sources: Sources): boolean {
  const isInPlace = other.file === own.file && other.position === own.position;
  if (!isAlike(own, other) && !(isInPlace && mayHaveChanged(own, other))) return false;
  // If the earlier call is still in its file, its limiter is left for that call, which may come much later. For a
  // limiter that has the same name, only a call with the same arguments counts as still there.
  const hasLeft = (): boolean =>
    !sources.stillHas(other.file, sharesName(own, other) ? other.call : other.code);
  // A bundler may give a file a new name at each build, and a named limiter may move to another file.
  if (other.file !== own.file)
    return own.version !== '' && (sources.isGone(other) || (sharesName(own, other) && hasLeft()));
  if (other.version !== own.version)
    return own.code.text === '' || own.code.text.includes(other.code.text) || hasLeft();
  // While the source file stays the same, only the settings that a new worker reads at its start can change a limiter.
  const isOlder = !own.isLazy && other.madeAt < performance.timeOrigin;
  return isInPlace && (isOlder || keyOf(other) === keyOf(own));
}

/** How likely it is that `other` precedes `own`. Each sign outweighs all those after it. */
function scoreOf(own: Description, other: Description, isRemoved: boolean): number {
  const signs = [
    keyOf(other) === keyOf(own),
    sharesName(own, other),
    other.file === own.file,
    own.code.text !== '' && other.code.text === own.code.text,
    !isRemoved,
    other.policies === own.policies,
    isAlike(own, other),
    own.isLazy && other.position === own.position,
  ];
  return signs.reduce((score, sign) => 2 * score + Number(sign), 0);
}

/**
 * Gives each new limiter's predecessor, where it has one. The best matches are made and listed first, so that a limiter
 * that a deploy has added does not take the counts of a similar one below it. Equal matches go by the order of making.
 */
export function findPredecessors(
  made: readonly Description[],
  known: readonly KnownLimiter[],
  sources: Sources,
): Map<Description, KnownLimiter> {
  const matches = made.flatMap((own) => {
    const candidates = known.filter((other) => canPrecede(own, other, sources));
    const latest = [...candidates].sort((a, b) => b.madeAt - a.madeAt);
    return candidates.map((other) => {
      // A limiter that is made at the start, and that a later version of its file did not make, has been removed.
      const isRemoved =
        !other.isLazy && other.version !== latest.find(({ file }) => file === other.file)?.version;
      return { own, other, score: scoreOf(own, other, isRemoved) };
    });
  });
  matches.sort((a, b) => b.score - a.score || a.own.order - b.own.order || a.other.order - b.other.order);
  const predecessors = new Map<Description, KnownLimiter>();
  const taken = new Set<string>();
  for (const { own, other } of matches) {
    if (predecessors.has(own) || taken.has(other.id)) continue;
    predecessors.set(own, other);
    taken.add(other.id);
  }
  return predecessors;
}
