import ipaddr from 'ipaddr.js';

export type Network = [ipaddr.IPv4 | ipaddr.IPv6, number];
export type AddressRefusal = 'address_blocked' | 'https_required';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
// Azure's host agent sits on a public address, so no range table lists it.
const AZURE_HOST = '168.63.129.16';

function isPublic(address: ipaddr.IPv4 | ipaddr.IPv6): boolean {
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv4' ? address.toString() !== AZURE_HOST : address.match(GLOBAL_IPV6);
}

export function isInNetworks(address: ipaddr.IPv4 | ipaddr.IPv6, networks: Network[]): boolean {
  return networks.some((network) => network[0].kind() === address.kind() && address.match(network));
}

/** Why this address may not be dialled, if it may not. Forms that embed another address (NAT64, 6to4) are not public. */
export function refusalOf(text: string, protocol: string, allowed: Network[]): AddressRefusal | undefined {
  const address = ipaddr.process(text);
  if (isInNetworks(address, allowed)) return undefined;
  if (!isPublic(address)) return 'address_blocked';
  return protocol === 'https:' ? undefined : 'https_required';
}
