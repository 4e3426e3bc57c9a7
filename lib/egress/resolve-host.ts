import dns from 'node:dns/promises';
import { settings } from '../platform/settings';

export type ResolveHost = (hostname: string) => Promise<string[]>;

const resolver = new dns.Resolver({ timeout: 2000, tries: 2 });

async function fromDns(hostname: string): Promise<string[]> {
  const answers = await Promise.allSettled([resolver.resolve4(hostname), resolver.resolve6(hostname)]);
  const addresses = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
  if (answers[0].status === 'rejected' && addresses.length === 0) throw answers[0].reason;
  return addresses;
}

/**
 * The system's lookup knows the hosts file, which private networks need. But it runs on a few shared threads, where one
 * workspace's dead name server would hold up everyone, so without private networks we ask DNS directly.
 */
export const resolveHost: ResolveHost = async (hostname) => {
  if (/(^|\.)localhost\.?$/.test(hostname)) return ['127.0.0.1', '::1'];
  if (settings().RELEVO_ALLOWED_NETWORKS.length === 0) return fromDns(hostname);
  return (await dns.lookup(hostname, { all: true })).map(({ address }) => address);
};
