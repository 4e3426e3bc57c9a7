import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** A throwaway authority, made with `openssl`. A process trusts it when NODE_EXTRA_CA_CERTS names its `file`. */
export function certificateAuthority() {
  const folder = mkdtempSync(path.join(tmpdir(), 'relevo-tls-'));
  const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' });
  for (const name of ['ca', 'server']) openssl(`ecparam -genkey -name prime256v1 -noout -out ${name}.key`);
  openssl('req -x509 -new -key ca.key -subj /CN=authority -days 2 -out ca.pem');
  openssl('req -new -key server.key -subj /CN=server -out server.csr');

  return {
    file: path.join(folder, 'ca.pem'),
    /** The options of an HTTPS server. */
    issue({ name = 'localhost', days = 1, isSelfSigned = false } = {}) {
      writeFileSync(path.join(folder, 'names'), `subjectAltName=DNS:${name}`);
      const signer = isSelfSigned ? '-signkey server.key' : '-CA ca.pem -CAkey ca.key -set_serial 1';
      const cert = openssl(`x509 -req -in server.csr -extfile names -days ${days} ${signer}`);
      return { cert, key: readFileSync(path.join(folder, 'server.key')) };
    },
    remove: () => rmSync(folder, { recursive: true }),
  };
}
