import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Provider, Verdict } from './provider';

export const DIGEST_BYTES = { sha1: 20, sha256: 32, sha384: 48, sha512: 64 };
export const ALPHABETS = { hex: /^(?:[0-9a-f]{2})+$/i, base64: /^[\w+/-]+={0,2}$/, base64url: /^[\w+/-]+={0,2}$/ };

export type Algorithm = keyof typeof DIGEST_BYTES;
export type Encoding = keyof typeof ALPHABETS;

/** How a provider computes an HMAC and writes it down. The prefix matches in either case. */
export class Digest {
  /** For people, such as `sha256=<64 hex>`. */
  readonly form: string;
  /** The last signature of each body in memory. An event is signed again as it was verified, for each of its endpoints. */
  private readonly latest = new WeakMap<Buffer, { key: string | Buffer; lead: string | undefined; digits: string }>();

  constructor(
    private readonly algorithm: Algorithm,
    private readonly encoding: Encoding,
    private readonly prefix = '',
  ) {
    this.form = `${prefix}<${Buffer.alloc(DIGEST_BYTES[algorithm]).toString(encoding).length} ${encoding}>`;
  }

  /** `lead` is signed ahead of the body. */
  write(key: string | Buffer, body: Buffer, lead?: string): string {
    const known = this.latest.get(body);
    return this.prefix + (known?.key === key && known.lead === lead ? known.digits : this.compute(key, body, lead));
  }

  /** Valid if any candidate is right. Those of another form are passed over, as they may belong to another version. */
  judge(candidates: string[], key: string | Buffer, body: Buffer, lead?: string): Verdict {
    let expected: Buffer | undefined;
    for (const candidate of candidates) {
      const given = this.decode(candidate.trim());
      if (!given) continue;
      expected ??= Buffer.from(this.compute(key, body, lead), this.encoding);
      if (timingSafeEqual(given, expected)) return 'valid';
    }
    return expected ? 'signature_wrong' : 'signature_malformed';
  }

  private compute(key: string | Buffer, body: Buffer, lead?: string): string {
    const hmac = createHmac(this.algorithm, key);
    const digits = (lead ? hmac.update(lead) : hmac).update(body).digest(this.encoding);
    if (typeof key === 'string') this.latest.set(body, { key, lead, digits });
    return digits;
  }

  private decode(text: string): Buffer | undefined {
    const { prefix, encoding } = this;
    if (!text.startsWith(prefix) && !text.toLowerCase().startsWith(prefix.toLowerCase())) return undefined;
    const digits = text.slice(prefix.length);
    const bytes = ALPHABETS[encoding].test(digits) ? Buffer.from(digits, encoding) : undefined;
    return bytes?.length === DIGEST_BYTES[this.algorithm] ? bytes : undefined;
  }
}

/** The commonest scheme: one header with an HMAC of the body alone. */
export function bodySignature(header: string, digest: Digest): Pick<Provider, 'signature' | 'verify' | 'sign'> {
  const name = header.toLowerCase();
  return {
    signature: { header, form: digest.form },
    verify: ({ headers, body }, secret) =>
      headers[name] ? digest.judge([headers[name]], secret, body) : 'signature_missing',
    sign: ({ body }, secret) => ({ [name]: digest.write(secret, body) }),
  };
}

export const unixSeconds = (time: number): string => String(Math.floor(time / 1000));

/** A signed timestamp has digits only, or the line between it and the body could be moved. */
export const isUnixSeconds = (text: string | undefined): text is string => /^\d{1,11}$/.test(text ?? '');
