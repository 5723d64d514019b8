import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { runCorrected } from '../support/corrected-command';
import { closing } from '../support/core';
import { type RunningPeer, startPeer } from './start-peer';

describe('a Python 1.1.2 agent that offers only 1.0 JSON-RPC', () => {
  let agent: RunningPeer;
  beforeAll(async () => void (agent = await startPeer('python-1.1.2', '--jsonrpc-only')));
  afterAll(() => agent.close());

  test("returns こんにちは intact in a completed task's artifact", async () => {
    const { status, json } = await runCli(['send', agent.url, 'こんにちは', '--json']);
    expect(json.task.status.state).toBe('TASK_STATE_COMPLETED');
    expect(json.task.artifacts[0].parts).toEqual([{ text: 'こんにちは' }]);
    expect([status, json.findings]).toEqual([0, []]);
  });

  test('answers -32009 without the version header, which a finding explains', async () => {
    const { status, json } = await runCli(['send', agent.url, 'hi', '-H', 'A2A-Version:', '--json']);
    expect([status, json.error]).toMatchObject([1, { name: 'VersionNotSupportedError', code: -32009 }]);
    expect(json.findings).toMatchObject([{ rule: 'client/version-header', message: expect.stringContaining('0.3') }]);
  });

  test('answers -32601 to message/send, which a finding explains', async () => {
    const { status, json } = await runCli(['send', agent.url, 'hi', '--protocol', '0.3', '--mode', 'wait', '--json']);
    expect([status, json.error]).toMatchObject([1, { name: 'MethodNotFoundError', code: -32601 }]);
    const message = 'The request uses the 0.3 method message/send, but the card offers only 1.0 on JSON-RPC.';
    expect(json.findings).toMatchObject([{ rule: 'client/undeclared-version', message }]);
  });

  test.each([
    [['--protocol', '0.3'], /card offers only 1\.0.*Why .*Fix /s, 'The agent offers only 1.0'],
    [['-H', 'A2A-Version:'], /no A2A-Version header.*Why .*Fix /s, 'A2A-Version does not fit the request'],
  ])('explains %s in readable output, with a corrected command that works', async (wrong, finding, cause) => {
    const { stdout, stderr } = await runCli(['send', agent.url, 'hi', ...wrong]);
    expect(stdout).toMatch(finding);
    expect(stderr).toContain(`Likely cause: ${cause}`);
    expect((await runCorrected(stderr)).stdout).toContain('completed');
  });
});

test("an agent on Python's bare http.server needs its token, and is polled from submitted to completed", async () => {
  const { url } = closing(await startPeer('bare'));
  const refused = await runCli(['send', url, 'hi', '--json']);
  expect([refused.status, refused.json.error.name]).toEqual([1, 'UnauthenticatedError']);

  const env = { TOKEN: 'bare-agent-token-5f1c' };
  const { status, stdout } = await runCli(['send', url, 'Grüezi', '--mode', 'poll', '--bearer-env', 'TOKEN'], { env });
  expect(stdout).toMatch(/← task +submitted.*poll task +working.*poll task +completed.*\nGrüezi\n/s);
  expect(stdout).not.toMatch(/^(error|warning|info)/m);
  expect(status).toBe(0);
});
