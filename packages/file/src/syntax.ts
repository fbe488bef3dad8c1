import type { YAMLError } from 'yaml';

/** What comes along when text is pasted. The parser stumbles over it, but speaks of keys and mappings. */
const STRAYS: readonly [RegExp, string][] = [
  [/^\s*```/, 'This line is a Markdown fence. Remove it.'],
  [/^\s*\/[/*]|[,{[]\s*\/[/*]/, 'This line has a // or /* comment. YAML takes #, and JSON none.'],
  [/\u00a0/, 'This line has a no-break space. Type a plain one in its place.'],
];

const REWORDED: Readonly<Record<string, string>> = {
  MULTIPLE_DOCS: 'A second YAML document starts here. Keep to one.',
  DUPLICATE_KEY: 'This field is given twice.',
  TAG_RESOLVE_FAILED: 'This is not a JSON value, or is an unknown YAML tag. Put text in double quotes.',
};

/** The cause of a syntax error. The line itself is not quoted, since it may hold an API key. */
export function explainSyntax({ code, message }: YAMLError, line: string): string {
  return STRAYS.find(([stray]) => stray.test(line))?.[1] ?? REWORDED[code] ?? `${message}.`;
}
