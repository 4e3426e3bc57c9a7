// npm run bench [-- suite...]: runs the named files of suites/, or all of them for "all".
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';

const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const [first = 'throughput', ...others] = process.argv.slice(2);
const chosen = first === 'all' ? suites : [first, ...others];

const unknown = chosen.find((name) => !suites.includes(name));
if (unknown) {
  console.error(`There is no suite named ${unknown}. Choose from: all, ${suites.join(', ')}.`);
  process.exit(1);
}

console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node.js ${process.versions.node}`,
);
for (const name of chosen) await (await import(`./suites/${name}.ts`)).default();
