/**
 * Turns a list of headers for `writeHead`, of either pairs or names and values in turn, into a record. Any other
 * argument is returned as it is. Once a header has been set, Node 20 keeps only the last value of each name in a list,
 * which would lose cookies.
 */
export function groupHeaders(argument: unknown): unknown {
  if (!Array.isArray(argument)) return argument;
  const list = Array.isArray(argument[0]) ? argument.flat() : argument;
  const grouped: Record<string, unknown> = Object.create(null);
  for (let at = 0; at < list.length; at += 2) {
    const name = String(list[at]).toLowerCase();
    grouped[name] = name in grouped ? [grouped[name], list[at + 1]].flat() : list[at + 1];
  }
  return grouped;
}
