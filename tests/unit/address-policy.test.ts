// The policy is a pure function: nothing here is dialled.
import ipaddr from 'ipaddr.js';
import { expect, test } from 'vitest';
import { refusalOf } from '@/lib/egress/address-policy';
import { fc, forAll } from '../support/property';

test.each(
  Object.entries({
    loopback: '127.0.0.1 127.255.0.9 ::1 0.0.0.0 0.1.2.3 ::',
    private: '10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fc00::1 fec0::1',
    'link-local': '169.254.0.1 fe80::1 fe80::1%eth0',
    metadata: '169.254.169.254 169.254.170.2 100.100.100.200 168.63.129.16 192.0.0.192 fd00:ec2::254',
    mapped: '::ffff:127.0.0.1 ::ffff:7f00:1 ::ffff:a9fe:a9fe ::ffff:168.63.129.16 ::127.0.0.1 ::7f00:1',
    translated: '64:ff9b::7f00:1 64:ff9b:1::a00:1 ::ffff:0:a00:1 2002:7f00:1:: 2001:0:4136:e378:8000:63bf:80ff:fffe',
    reserved: '224.0.0.1 240.0.0.1 255.255.255.255 198.18.0.1 192.0.2.1 ff02::1 2001:db8::1 100::1',
  }),
)('%s addresses are refused', (_, addresses) => {
  expect(addresses.split(' ').filter((address) => refusalOf(address, 'https:', []) !== 'address_blocked')).toEqual([]);
});

test.each(['93.184.216.34', '172.32.0.1', '100.128.0.1', '2606:4700::1'])('the public %s needs HTTPS', (address) => {
  expect([refusalOf(address, 'https:', []), refusalOf(address, 'http:', [])]).toEqual([undefined, 'https_required']);
});

test('an allowed network opens its own addresses only, in mapped form too', () => {
  const allowed = [ipaddr.parseCIDR('10.1.0.0/16'), ipaddr.parseCIDR('::1/128')];
  const addresses = ['10.1.2.3', '::ffff:10.1.2.3', '::1', '10.2.0.1', '127.0.0.1', '64:ff9b::a01:203'];
  expect(addresses.filter((address) => !refusalOf(address, 'http:', allowed))).toEqual(addresses.slice(0, 3));
});

test('any IPv4 address is judged the same when mapped, and refused when translated', () =>
  forAll(fc.ipV4(), (address) => {
    expect(refusalOf(`::ffff:${address}`, 'https:', [])).toBe(refusalOf(address, 'https:', []));
    expect(refusalOf(`64:ff9b::${address}`, 'https:', [])).toBe('address_blocked');
  }));
