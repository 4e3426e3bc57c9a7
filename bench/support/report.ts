export function percentile(values, fraction) {
  return values.toSorted((one, other) => one - other)[
    Math.min(values.length - 1, Math.floor(values.length * fraction))
  ];
}

export const median = (values) => percentile(values, 0.5);

export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

export function figure(value) {
  if (typeof value !== 'number') return value ?? '';
  return value.toLocaleString('en', { maximumFractionDigits: value < 1 ? 2 : value < 100 ? 1 : 0 });
}

/** Prints rows, each an object from heading to value, as a Markdown table. */
export function printTable(title, rows) {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const lines = [
    headings,
    headings.map(() => '---'),
    ...rows.map((row) => headings.map((heading) => figure(row[heading]))),
  ];
  console.log(`\n### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}

/**
 * Runs the cases in turn, round after round, so that a slow minute of the machine falls on all of them. Prints the median
 * of each figure in `columns`, and the spread of the first.
 */
export async function compare(title, cases, columns, rounds = Number(process.env.BENCH_ROUNDS ?? 3)) {
  const names = Object.keys(cases).filter(isChosen);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  const [lead] = Object.keys(columns);
  for (let round = 1; round <= rounds; round++) {
    for (const name of names) {
      results[name].push(await cases[name]());
      console.error(`${title}, round ${round} of ${rounds}: ${name}: ${figure(results[name].at(-1)[lead])}`);
    }
  }
  const rows = names.map((name) => {
    const row = { Case: name };
    for (const [key, heading] of Object.entries(columns)) {
      const values = results[name].map((result) => result[key]);
      row[heading] = median(values);
      if (key === lead) row.Spread = `${figure(Math.min(...values))}–${figure(Math.max(...values))}`;
    }
    return row;
  });
  printTable(title, rows);
}

export function isChosen(caseName) {
  return new RegExp(process.env.BENCH_ONLY ?? '', 'i').test(caseName);
}
