import { expect, test } from 'vitest';
import { chooseProxy, isBypassed } from '../../electron/auth/proxies';

test.each([
  ['https://api.corp.test', 'corp.test', true],
  ['https://corp.test', 'other.test .corp.test', true],
  ['https://api.corp.test', '*.CORP.test', true],
  ['https://evilcorp.test', 'corp.test', false],
  ['https://corp.test', 'corp.test:443', true],
  ['https://corp.test:8443', 'corp.test:443', false],
  ['http://10.2.3.4', '10.0.0.0/8', true],
  ['http://11.2.3.4', '10.0.0.0/8,10.0.0.0/99', false],
  ['http://[fd00::2]:80', 'fd00::2', true],
  ['http://[fd00::2]:81', '[fd00::2]:81', true],
  ['https://any.test', '*', true],
  ['https://any.test', '', false],
])('%s with NO_PROXY=%s goes direct: %s', (url, list, direct) => {
  expect(isBypassed(new URL(url), list)).toBe(direct);
});

const system = async () => 'PROXY system.test:8080; DIRECT';
const hostFor = async (url: string, env: Record<string, string>, binding: 'http' | 'grpc' = 'http') =>
  (await chooseProxy(new URL(url), binding, { mode: 'system' }, system, env))?.host;

test('the environment comes before the system', async () => {
  expect(await hostFor('https://a.test', { HTTPS_PROXY: 'env.test:3128' })).toBe('env.test:3128');
  expect(await hostFor('https://a.test', {})).toBe('system.test:8080');
  expect(await hostFor('http://a.test', { HTTPS_PROXY: 'env.test:3128' }, 'grpc')).toBe('env.test:3128');
});

test('an agent on this machine is not sought through a proxy on another', async () => {
  expect(await hostFor('https://localhost:9999', { HTTPS_PROXY: 'env.test:3128' })).toBeUndefined();
});

test('a SOCKS proxy is refused rather than passed by', async () => {
  await expect(hostFor('https://a.test', { HTTPS_PROXY: 'socks5://env.test:1080' })).rejects.toThrow(
    /Only HTTP and HTTPS/,
  );
});
