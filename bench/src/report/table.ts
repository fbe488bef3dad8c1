/** What a section gives. */
export interface Table {
  title: string;
  columns: string[];
  rows: string[][];
}

/** A table as Markdown, padded so that it reads in a terminal too. */
export function toMarkdown({ title, columns, rows }: Table): string {
  const widths = columns.map((_, at) =>
    Math.max(3, ...[columns, ...rows].map((row) => row[at]?.length ?? 0)),
  );
  const line = (cells: string[]): string =>
    `| ${widths.map((width, at) => (cells[at] ?? '').padEnd(width)).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  return [`**${title}**`, '', ...[columns, rule, ...rows].map(line)].join('\n');
}

/** Reads back what `toMarkdown` wrote. */
export function fromMarkdown(markdown: string): Table[] {
  return [...markdown.matchAll(/^\*\*(.+)\*\*\n\n((?:\|.*\n?)+)/gm)].map(([, title = '', body = '']) => {
    const lines = body.trim().split('\n');
    const [columns = [], , ...rows] = lines.map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
    return { title, columns, rows };
  });
}

/** The table with its rows as columns. */
export function transposed({ title, columns, rows }: Table): Table {
  const [head = [], ...body] = columns.map((_, at) => [columns, ...rows].map((row) => row[at] ?? ''));
  return { title, columns: head, rows: body };
}

/** A table of sparse rows: a column for every name that occurs, in the order of first use. */
export function gridOf(title: string, corner: string, rows: Record<string, Record<string, string>>): Table {
  const names = [...new Set(Object.values(rows).flatMap(Object.keys))];
  return {
    title,
    columns: [corner, ...names],
    rows: Object.entries(rows).map(([row, cells]) => [row, ...names.map((name) => cells[name] ?? '')]),
  };
}
