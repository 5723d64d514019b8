import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { Worker } from 'node:worker_threads';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../electron/engine/engine';
import { ROOT } from '../../scripts/root';
import { CLI, runCli, startCli } from '../support/cli';
import { callAgent, closing, requestOf, scratchFolder, testCore, untilOverview } from '../support/core';
import { appended, artifactTexts, chunk, status, task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';

const ALL = { offset: 0, limit: 1000 };

/** Streams `count` numbered chunks, padded to a size, then completes. `forever` goes on until the client is gone. */
async function countingAgent() {
  const server = await startScriptedAgent(async (call) => {
    const [count, size = '0'] = call.params.message.parts[0].text.split(' ');
    let open = true;
    void call.closed.then(() => (open = false));
    call.events(task('working'), chunk('0\n'));
    for (let i = 1; open && (count === 'forever' || i < Number(count)); i++) {
      call.events(appended(`${String(i).padEnd(Number(size), '.')}\n`));
      if (i % 20 === 0) await sleep(1);
    }
    call.events(appended('', { lastChunk: true }), status('completed'));
    call.end();
  });
  return closing(server).url;
}

function shownText(stdout: string) {
  const text = /^0\n[\d.\n]*/m.exec(stdout)![0];
  return text.slice(0, text.lastIndexOf('\n') + 1);
}

async function storedTexts(home: string) {
  const core = testCore({ home });
  const { items } = await core.recorder.list(ALL);
  const texts = [];
  for (const { id } of items) texts.push(artifactTexts(JSON.parse(await core.recorder.outcomeJson(id)))[0]);
  return { core, items, texts };
}

test(
  'after kill -9 at 50 random moments, all that was shown is stored and marked as cut',
  { timeout: 240_000 },
  async () => {
    const [agent, home] = [await countingAgent(), scratchFolder()];
    const shown: string[] = [];
    for (const [i, delay] of (await fc.sample(fc.nat(60), { seed: 9, numRuns: 50 })).entries()) {
      // Large chunks go to the blob file, and small ones into the database.
      const { child, printed, finished } = startCli(['send', agent, `forever ${i % 2 ? 8000 : 0}`], { home });
      await printed(/^0\n/m);
      await sleep(delay);
      child.kill('SIGKILL');
      shown.unshift(shownText((await finished).stdout));
    }
    const { core, items, texts } = await storedTexts(home);
    expect(items.map((item) => item.status)).toEqual(Array(50).fill('cut'));
    expect(texts.map((text, i) => text!.startsWith(shown[i]!))).toEqual(Array(50).fill(true));
    expect((await core.recorder.overview(items[0]!.id)).problem).toMatchObject({
      kind: 'cut',
      message: expect.stringMatching(/A2A Lens stopped/),
    });
  },
);

test('the workspace and six commands write at once, from the very first launch, and nothing is lost', async () => {
  const [agent, home] = [await countingAgent(), scratchFolder()];
  const commands = Array.from({ length: 6 }, () => runCli(['send', agent, '1000', '--json'], { home }));
  const own = await callAgent(testCore({ home, workspace: true }), { agent, text: '1000' });
  expect((await Promise.all(commands)).map(({ status: exit, stderr }) => [exit, stderr])).toEqual(
    Array(6).fill([0, '']),
  );
  expect((await storedTexts(home)).texts).toEqual(Array(7).fill(artifactTexts(own.json)[0]));
});

test('a recording that a command is still writing can be watched but not added to', async () => {
  const [agent, home] = [await countingAgent(), scratchFolder()];
  await startCli(['send', agent, 'forever'], { home }).printed(/^0\n/m);
  const core = testCore({ home, workspace: true });
  const [live] = (await core.recorder.list(ALL)).items;
  const { events } = (await core.recorder.overview(live!.id)).summary;
  await expect
    .poll(async () => (await core.recorder.overview(live!.id)).summary.events, { timeout: 20_000 })
    .toBeGreaterThan(events);
  await expect(core.calls.start(requestOf({ agent, recordingId: live!.id }))).rejects.toThrow(
    /still writing this recording/,
  );
});

test.each([0, 8000])(
  'a full disk ends the call with its cause, and keeps what was shown (chunks of %i)',
  async (size) => {
    const [agent, home] = [await countingAgent(), scratchFolder()];
    await runCli(['send', agent, '3'], { home });
    // A limit on file size makes writes fail as a full disk does.
    const limited = promisify(execFile)(
      'sh',
      ['-c', 'ulimit -f 2000 && exec "$@"', 'sh', process.execPath, CLI, 'send', agent, `forever ${size}`],
      {
        env: { ...process.env, A2A_LENS_HOME: home },
        maxBuffer: Infinity,
      },
    );
    const { code, stdout, stderr } = await limited.catch((failure) => failure);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: The disk that holds .* is full/)]);
    const { items, texts } = await storedTexts(home);
    expect(items.map((item) => item.status)).toEqual(['cut', 'done']);
    expect([texts[0]!.startsWith(shownText(stdout)), texts[1]]).toEqual([true, '0\n1\n2\n']);
  },
);

test('a read-only data folder is named, and left as it was', async () => {
  const [agent, home] = [await countingAgent(), scratchFolder()];
  await runCli(['send', agent, '3'], { home });
  const files = readdirSync(home).map((name) => join(home, name));
  const before = files.map((file) => readFileSync(file));
  for (const file of files) chmodSync(file, 0o444);
  chmodSync(home, 0o555);
  // Permissions do not bind root until it gives up its capabilities.
  const command = [
    ...(process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-all'] : []),
    process.execPath,
    CLI,
    'send',
    agent,
    '3',
  ];
  const run = promisify(execFile)(command[0]!, command.slice(1), { env: { ...process.env, A2A_LENS_HOME: home } });
  const { code, stderr } = await run.catch((failure) => failure);
  chmodSync(home, 0o700);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/cannot be written to/)]);
  expect(files.map((file) => readFileSync(file))).toEqual(before);
});

test('a damaged database is set aside, not deleted, and work goes on', async () => {
  const [agent, home] = [await countingAgent(), scratchFolder()];
  const garbage = 'not a database '.repeat(1000);
  writeFileSync(join(home, 'lens.db'), garbage);
  const { status: exit, stderr } = await runCli(['send', agent, '3'], { home });
  expect(exit).toBe(0);
  expect(readFileSync(/was damaged .* moved to (\S+),/.exec(stderr)![1]!, 'utf8')).toBe(garbage);
});

test('a database with damage in the middle is named when it is met, and set aside at the next launch', async () => {
  const [agent, home] = [await countingAgent(), scratchFolder()];
  await runCli(['send', agent, '3'], { home });
  const path = join(home, 'lens.db');
  const database = new DatabaseSync(path);
  const { rootpage } = database.prepare(`SELECT rootpage FROM sqlite_schema WHERE name = 'segments'`).get() as {
    rootpage: number;
  };
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  database.close();
  writeFileSync(path, readFileSync(path).fill(0xff, (rootpage - 1) * 4096, rootpage * 4096));
  expect(await runCli(['send', agent, '3'], { home })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/is damaged/),
  });
  expect(await runCli(['send', agent, '3'], { home })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/moved to/),
  });
});

test('a database from a newer release is refused and left alone', async () => {
  const home = scratchFolder();
  const database = new DatabaseSync(join(home, 'lens.db'));
  database.exec('PRAGMA user_version = 999');
  database.close();
  await expect(testCore({ home }).recorder.list(ALL)).rejects.toThrow(/written by a newer A2A Lens/);
  expect(readdirSync(home)).toEqual(['lens.db']);
});

test('a blob file that has lost its end is named', async () => {
  const [agent, home] = [await countingAgent(), scratchFolder()];
  await runCli(['send', agent, '2 300000'], { home });
  truncateSync(join(home, 'blobs', readdirSync(join(home, 'blobs'))[0]!), 1000);
  await expect(storedTexts(home)).rejects.toThrow(/Part of this recording is missing from/);
});

test('a removed recording can be restored, and leaves the disk only later', async () => {
  const core = testCore();
  const { recordingId } = await callAgent(core, { agent: await countingAgent(), text: '2 300000' });
  const listed = async () => (await core.recorder.list(ALL)).total;
  await core.recorder.setRemoved([recordingId], true);
  await core.recorder.purge();
  expect(await listed()).toBe(0);
  await core.recorder.setRemoved([recordingId], false);
  await core.recorder.purge(Infinity);
  expect([await listed(), (await core.recorder.diskUse()).bytes > 300_000]).toEqual([1, true]);
  await core.recorder.setRemoved([recordingId], true);
  await core.recorder.purge(Infinity);
  expect(existsSync(join(core.home, 'blobs', `${recordingId}.frames`))).toBe(false);
  await expect(core.recorder.overview(recordingId)).rejects.toThrow(/has been deleted/);
});

test("deleting recordings gives their space back, the database's log included", async () => {
  const core = testCore();
  const agent = await countingAgent();
  const ids: string[] = [];
  for (let call = 0; call < 20; call++) ids.push((await callAgent(core, { agent, text: '1 40000' })).recordingId);
  const before = (await core.recorder.diskUse()).bytes;
  await core.recorder.setRemoved(ids, true);
  await core.recorder.purge(Infinity);
  expect((await core.recorder.diskUse()).bytes).toBeLessThan(before / 4);
});

test('a crashed worker is replaced: the open call is marked as cut, and masking goes on', async () => {
  const workers: Worker[] = [];
  const collect = (worker: Worker) => workers.push(worker);
  process.on('worker', collect);
  const { core } = closing(
    createEngine({ home: scratchFolder(), workerUrl: pathToFileURL(join(ROOT, 'dist/node/worker.js')) }),
  );
  const notices: string[] = [];
  core.on('notice', ({ message }) => notices.push(message));
  core.secrets.remember(['k3y-Zq81-before-the-crash']);
  const agent = await countingAgent();
  const { recordingId, done } = await core.calls.start(requestOf({ agent, text: 'forever' }));
  const { summary } = await untilOverview(core, recordingId, ({ counts }) => counts.artifact);
  process.off('worker', collect);
  await workers[0]!.terminate();
  await expect(done).rejects.toThrow(/recorder stopped/);

  const after = await core.recorder.overview(recordingId);
  expect([after.summary.status, after.summary.events >= summary.events]).toEqual(['cut', true]);
  expect(notices[0]).toMatch(/All that was shown is kept/);
  const next = await callAgent(core, {
    agent,
    recordingId,
    text: '2 0 k3y-Zq81-before-the-crash',
    allowSecretInMessage: true,
  });
  expect(next.outcome.ok).toBe(true);
  expect((await core.recorder.request(recordingId, next.exchange)).call?.params).not.toContain('Zq81');
});
