import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import { afterEach, expect, test, vi } from 'vitest';
import { BINDINGS } from '../../shared/protocol/wire';
import { callAgent, testCore } from '../support/core';

afterEach(() => {
  vi.restoreAllMocks().unstubAllEnvs();
  syncBuiltinESMExports();
});

test.each(BINDINGS)('a name that is not in DNS is named on %s', async (binding) => {
  const failure = Object.assign(new Error('getaddrinfo ENOTFOUND'), { code: 'ENOTFOUND' });
  vi.spyOn(dns, 'lookup').mockImplementation(((...args: any[]) => process.nextTick(args.at(-1), failure)) as never);
  vi.spyOn(dns.promises, 'lookup').mockRejectedValue(failure);
  syncBuiltinESMExports();
  vi.stubEnv('no_proxy', '*').stubEnv('NO_PROXY', '*');
  const url = 'http://tides.invalid:4100';
  const { json } = await callAgent(testCore(), { agent: url, url, binding });
  expect(json.error).toEqual({ name: 'DnsError', message: expect.stringMatching(/tides.invalid could not be found/) });
});
