import path from 'node:path';

/** A file that ships with Relevo. The `relevo` command says where it is installed; Next.js runs in that folder. */
export function packagePath(...segments: string[]): string {
  return path.join(/* turbopackIgnore: true */ process.env.RELEVO_PACKAGE_DIR ?? process.cwd(), ...segments);
}
