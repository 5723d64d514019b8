import { execFile } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import { ROOT } from '../../scripts/root';
import { runCli } from '../support/cli';
import { sending, writeFiles } from '../support/collection-files';
import { closing, scratchFolder } from '../support/core';
import { installTool } from './install-peer';

test('the example, exported to Postman, passes in newman', { timeout: 240_000 }, async () => {
  const [demo, newman] = await Promise.all([startDemoAgent().then(closing), installTool('newman')]);
  const root = scratchFolder();
  cpSync(join(ROOT, 'examples/trail-guide'), root, { recursive: true });
  writeFiles(root, {
    'environments/test.yml': `baseUrl: ${demo.url}\nnight: "a \\"quoted\\"\\nnight"\n`,
    '4-rest/folder.yml': 'binding: rest\n',
    '4-rest/fetch.yml': 'operation: GetTask\nparams:\n  id: "{{taskId}}"\nexpect:\n  state: completed\n',
    '5-old.yml': sending('ask', 'protocol: 0.3\nexpect:\n  state: input-required\n'),
    '6-wrong.yml': sending('hello', 'expect:\n  textContains: goodbye\n'),
    '7-grpc.yml': sending('hello', 'binding: grpc\n'),
  });
  const [exported, report] = [join(scratchFolder(), 'postman.json'), join(scratchFolder(), 'report.json')];
  const { stderr } = await runCli(['collection', 'export', root, exported, '--postman', '--env', 'test']);
  expect(stderr).toMatch(/7-grpc: A Postman 2.1 collection cannot hold a gRPC request/);

  const command = [join(newman, 'node_modules/newman/bin/newman.js'), 'run', exported, '--suppress-exit-code'];
  await promisify(execFile)(process.execPath, [...command, '-r', 'json', '--reporter-json-export', report]);
  const { stats, failures } = JSON.parse(readFileSync(report, 'utf8')).run;
  // The one wrong check shows that the others could have failed.
  expect(failures.map(({ source, error }: any) => `${source.name}: ${error.test ?? error.message}`)).toEqual([
    '6-wrong: text contains goodbye',
  ]);
  expect(stats.requests.total).toBe(12);
  expect(stats.assertions.total).toBeGreaterThan(25);
});
