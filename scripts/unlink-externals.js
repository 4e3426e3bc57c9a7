// Turbopack imports each external package as NAME-HASH, through a symbolic link in .next/node_modules. A tarball holds no
// links, so this puts the plain names back, and Node finds the packages wherever they were installed.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const LINKS = '.next/node_modules';

const hashedNames = readdirSync(LINKS).flatMap((name) =>
  name.startsWith('@') ? readdirSync(path.join(LINKS, name)).map((inScope) => `${name}/${inScope}`) : name,
);
for (const name of readdirSync('.next/server', { recursive: true }).filter((name) => name.endsWith('.js'))) {
  const file = path.join('.next/server', name);
  const code = readFileSync(file, 'utf8');
  writeFileSync(
    file,
    hashedNames.reduce((code, hashed) => code.replaceAll(hashed, hashed.replace(/-[0-9a-f]{16}$/, '')), code),
  );
}
