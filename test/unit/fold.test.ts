import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { overviewOf } from '../../shared/views/summary';
import { agentMessage, appended, artifact, artifactTexts, chunk, status, task } from '../support/payloads';
import { Script } from '../support/script';

const labels = (script: Script) => script.rows.map(({ label, count }) => (count > 1 ? `${label}×${count}` : label));
const pieces = (texts: string[]) => texts.map((text, i) => (i === 0 ? chunk(text) : appended(text)));
const snapshot = (state: string, texts: string[]) =>
  task(state, texts.length ? { artifacts: [artifact(texts.map((text) => ({ text })))] } : {});

describe('one stream', () => {
  test('chunks join into one row and one content, even around heartbeats and another artifact', () => {
    const script = new Script();
    script
      .call()
      .events(task('working'), chunk('a'), chunk('x', {}, 'other'))
      .raw(': ping\n\n: ping\n\n')
      .events(appended('b\ud83d'), appended('y', { lastChunk: true }, 'other'), appended('\ude00', { lastChunk: true }))
      .events(status('completed'))
      .close();
    expect(labels(script)).toEqual([
      'request',
      '200 OK',
      'task',
      'artifact×3',
      'artifact×2',
      'heartbeat×2',
      'status',
      'closed',
    ]);
    expect(artifactTexts(script.json)).toEqual(['ab😀', 'xy']);
    expect(script.read(script.views.event(script.rows[3]!.event, true).contents[0])).toBe('ab😀');
    expect(script.fold.problem).toBeUndefined();
  });

  test('tokens in status messages fold, sentences do not, and the conversation hides neither', () => {
    const said = ['Checking the north store', 'Checking the south store', 'Two ', 'left', '.'];
    const script = new Script().stream(
      task('working'),
      ...said.map((text) => status('working', text)),
      status('completed'),
    );
    expect(labels(script).slice(3, -2)).toEqual(['status', 'status', 'status×3']);
    const turns = script.fold.conversation.turns.map((_turn, i) => script.read(script.views.turn(i).contents[0]));
    expect(turns).toEqual(['hello', said[0], said[1], 'Two left.']);
  });

  test('single words a while apart are separate remarks, but a pause within a sentence is not', () => {
    const script = new Script();
    const stream = script.call().events(task('working'));
    for (const text of ['Thinking', 'Searching', ' the', ' store']) {
      script.time += 3000;
      stream.events(status('working', text));
    }
    expect(script.rows.slice(3).map(({ title }) => title)).toEqual(['Thinking', 'Searching the store']);
  });

  test('a replacement drops earlier chunks, and the task can be seen as it stood', () => {
    const script = new Script().stream(
      task('working'),
      chunk('dra'),
      appended('ft'),
      chunk('final'),
      status('completed'),
    );
    const at = (event: number) =>
      JSON.parse(script.read(script.views.contents.taskAt(script.fold.timeline.events[event]!)));
    expect([3, 4, 5].map((event) => artifactTexts({ task: at(event) })[0])).toEqual(['dra', 'draft', 'final']);
    expect([at(5).status.state, at(6).status.state]).toEqual(['TASK_STATE_WORKING', 'TASK_STATE_COMPLETED']);
  });

  test('events after a bad one still count, and each keeps its own bytes', () => {
    const script = new Script();
    script
      .call()
      .events(task('working'))
      .raw('data: {"half\r\n\r\n')
      .events(chunk('kept'), status('completed'))
      .close();
    expect(script.rules).toEqual(['stream/bad-event']);
    expect(artifactTexts(script.json)).toEqual(['kept']);
    expect(script.read(script.views.event(3, false).raw)).toBe('data: {"half\r\n\r\n');
    expect(JSON.parse(script.read(script.views.event(4, false).json)).result).toEqual(chunk('kept'));
  });

  test('a stream that closes on an active task is a problem, one that waits for input is not', () => {
    const early = new Script().stream(task('working'), chunk('Step 1'));
    expect(early.rules).toEqual(['stream/closed-early']);
    expect(overviewOf(early.fold, false).problem?.message).toMatch(
      /closed the stream while the task was still working/,
    );
    expect(new Script().stream(task('working'), status('input-required', 'Which?')).rules).toEqual([]);
  });

  test('a last event without its blank line is read and flagged, and half an event is named', () => {
    const whole = new Script();
    const last = JSON.stringify({ jsonrpc: '2.0', id: 1, result: status('completed') });
    whole.call().events(task('working')).raw(`data: ${last}\n`).close();
    expect([whole.fold.task?.state, whole.rules]).toEqual(['completed', ['stream/bad-event']]);
    const half = new Script();
    half.call().events(task('working')).raw('data: {"js').fail();
    expect(half.rows.at(-2)?.title).toMatch(/ended in the middle of an event/);
  });

  test.each([
    ['not separated by a blank line', (json: string) => `data: ${json}\n`],
    ['instead of two line breaks', (json: string) => `data: ${json}\\n\\n`],
    ['only the first starts with "data:"', (json: string) => `data: ${JSON.stringify(JSON.parse(json), null, 2)}\n\n`],
  ])('a mistake in framing is named as such: %s', (cause, frame) => {
    const script = new Script();
    const events = [task('working'), status('completed')].map((result) => ({ jsonrpc: '2.0', id: 1, result }));
    script
      .call()
      .raw(events.map((event) => frame(JSON.stringify(event))).join(''))
      .close();
    expect(script.json.findings).toMatchObject([{ rule: 'stream/bad-event', message: expect.stringContaining(cause) }]);
  });

  test('an error event in a form of the agent’s own is quoted', () => {
    const script = new Script();
    script.call().events(task('working')).raw('event: error\ndata: {"detail":"model overloaded"}\n\n').close();
    expect(script.fold.problem?.message).toContain('after writing “{"detail":"model overloaded"}”');
  });

  test('text that is no event is quoted, wherever in the stream it stands', () => {
    const crash = 'Traceback (most recent call last):\n  File "bot.py", line 7\nKeyError: 3\n';
    const quoted = '“Traceback (most recent call last): … KeyError: 3”';
    for (const ending of ['', '\n']) {
      const script = new Script();
      script
        .call()
        .events(task('working'))
        .raw(crash + ending)
        .close();
      expect(script.json.findings[0].message).toContain(quoted);
      expect(script.fold.problem?.message).toContain(`still working, after writing ${quoted}`);
    }
    const earlier = new Script();
    earlier.call().events(task('submitted')).raw('loading model\n\n').events(status('working')).close();
    expect(earlier.fold.problem?.message).toContain('with a clean end of body');
    const glued = new Script();
    glued.call().events(task('working')).raw('loading model\n').events(status('completed')).close();
    expect(glued.fold.task?.state).toBe('completed');
    expect(glued.json.findings).toMatchObject([
      { level: 'warning', message: expect.stringContaining('“loading model”') },
    ]);
    const cut = new Script();
    cut.call().events(task('working')).raw('dat').close();
    expect(cut.rows.at(-2)?.title).toMatch(/ended in the middle of an event/);
  });

  test('a Message after the Task is still the answer', () => {
    const script = new Script().stream(task('working'), { message: agentMessage('Here it is') });
    expect(script.json.message.parts).toEqual([{ text: 'Here it is' }]);
  });

  test('equal faults are one finding with a count', () => {
    const script = new Script();
    script.call().events(task('working')).raw('data: nope\n\n'.repeat(500)).events(status('completed')).close();
    expect(script.json.findings).toMatchObject([{ rule: 'stream/bad-event', count: 500 }]);
  });

  test('a file in chunks is one content, and two images stay two', () => {
    const png = (tail: string) => Buffer.from(`\x89PNG${tail}`, 'latin1').toString('base64');
    const script = new Script().stream(
      task('working'),
      chunk([{ raw: png('a'), mediaType: 'image/png' }]),
      appended([{ raw: btoa('bc') }]),
      appended([{ raw: png('d'), mediaType: 'image/png' }], { lastChunk: true }),
      status('completed'),
    );
    expect(script.views.artifacts(0, 10).items[0]!.contents.map(({ size }) => size)).toEqual([7, 5]);
  });
});

describe('several sources', () => {
  test('however two streams, polls and pushes interleave, the artifact is neither doubled nor short', async () => {
    const words = fc.array(fc.constantFrom('a', 'b', 'cc'), { minLength: 1, maxLength: 8 });
    const order = fc.array(fc.constantFrom('first', 'second', 'poll', 'push'), { maxLength: 40 });
    await fc.assert(
      fc.property(words, order, (texts, turns) => {
        const script = new Script();
        const updates = [...pieces(texts), status('completed')];
        const first = script.call('SendStreamingMessage', { registers: 'hook' }).events(task('working'));
        let second: ReturnType<Script['call']> | undefined;
        const sent = { first: 0, second: 0, push: 0 };
        const furthest = () => Math.min(texts.length, Math.max(...Object.values(sent)));
        for (const turn of [...turns, ...updates.map(() => 'first' as const)]) {
          const known = snapshot('working', texts.slice(0, furthest()));
          if (script.fold.task?.state === 'completed' && (turn === 'poll' || (turn === 'second' && !second))) continue;
          if (turn === 'poll') script.call('GetTask', { source: 'poll' }).result(known.task);
          else if (turn === 'second' && !second) {
            sent.second = furthest();
            second = script.call('SubscribeToTask').events(known);
          } else if (sent[turn] < updates.length) {
            const update = updates[sent[turn]++];
            if (turn === 'push') script.push(update);
            else (turn === 'first' ? first : second!).events(update);
          }
        }
        expect([script.fold.task?.state, ...artifactTexts(script.json)]).toEqual(['completed', texts.join('')]);
      }),
      { seed: 3, numRuns: 500 },
    );
  });

  test('a resubscription without a snapshot carries on where the cut stream stopped', () => {
    const script = new Script();
    script.call().events(task('working'), chunk('a'), appended('b')).fail();
    expect(script.fold.problem?.kind).toBe('transport');
    script
      .call('SubscribeToTask')
      .events(appended('b'), appended('c', { lastChunk: true }), status('completed'))
      .close();
    expect([artifactTexts(script.json), script.fold.problem]).toEqual([['abbc'], undefined]);
  });

  test('a second turn appends to the artifact of the first', () => {
    const script = new Script().stream(task('working'), chunk('one '), status('input-required', 'More?'));
    script.stream(task('working'), appended('two', { lastChunk: true }), status('completed'));
    expect(artifactTexts(script.json)).toEqual(['one two']);
  });

  test('polls that bring no news share a row', () => {
    const script = new Script().call('SendMessage').result(task('submitted'));
    for (const state of ['working', 'working', 'working', 'completed']) {
      script.call('GetTask', { source: 'poll' }).result(task(state).task);
    }
    expect(labels(script).slice(2)).toEqual(['task', 'task×3', 'task']);
  });
});

describe('push deliveries', () => {
  const registered = () => new Script().call('SendMessage', { registers: 'hook' }).result(task('working'));
  const marks = (script: Script) => script.rows.flatMap(({ mark }) => mark ?? []);

  test('a retry is marked and not applied, while an equal chunk later on counts', () => {
    const script = registered().push(chunk('la ')).push(appended('di '), { status: 500 }).push(appended('da '));
    script.push(appended('di ')).push(appended('di da ')).push(appended('da '));
    expect([artifactTexts(script.json), marks(script)]).toEqual([['la di da di da da '], ['duplicate']]);
  });

  test('a row says when a delivery was not acknowledged, and how far it trailed the stream', () => {
    const script = new Script();
    script.call('SendStreamingMessage', { registers: 'hook' }).events(task('working'), status('completed')).close();
    script.push(chunk('a')).push(appended('b'), { status: 500 }).push(appended('c')).push(status('completed'));
    expect(script.rows.slice(-3).map(({ detail }) => detail.split('verified')[1])).toEqual([
      ' · answered 500',
      '',
      ' · 11 ms after the stream',
    ]);
  });

  test('two equal chunks in a row both count once GetTask has shown both', () => {
    const script = registered().push(chunk('ha')).push(appended('ha')).push(appended('ha')).push(status('completed'));
    expect(artifactTexts(script.json)).toEqual(['haha']);
    script.call('GetTask', { source: 'poll' }).result(snapshot('completed', ['ha', 'ha', 'ha']).task);
    expect(artifactTexts(script.json)).toEqual(['hahaha']);
  });

  test('a delivery without credentials is a finding only if it names the task', () => {
    const bare = { accepted: false, verdict: { token: 'missing', authorization: 'missing' } };
    const stranger = registered().push({ statusUpdate: { ...status('failed').statusUpdate, taskId: 'other' } }, bare);
    const agent = registered().push(status('failed'), bare);
    expect([stranger, agent].map(({ rules }) => rules.includes('push/auth-missing'))).toEqual([false, true]);
    expect([marks(agent), agent.fold.task?.state]).toEqual([['refused'], 'working']);
  });

  test('a forged delivery, or one about another task, is shown and changes nothing', () => {
    const script = registered().push(status('failed'), { accepted: false });
    script.push({ statusUpdate: { ...status('failed').statusUpdate, taskId: 'other' } });
    expect([marks(script), script.fold.task?.state, script.fold.tasks.size]).toEqual([
      ['refused', 'refused'],
      'working',
      1,
    ]);
  });

  test('deliveries that beat the reply are kept, and the older reply does not undo them', () => {
    const script = new Script();
    const send = script.call('SendMessage', { registers: 'hook' });
    script.push(chunk('early')).push(status('completed')).push(status('working'));
    send.result(task('submitted'));
    expect([script.fold.task?.state, ...artifactTexts(script.json)]).toEqual(['completed', 'early']);
  });
});

describe('rows', () => {
  const texts = Array.from({ length: 50 }, (_, i) => `word${i} `);
  const script = new Script().stream(
    task('working'),
    ...pieces(texts),
    status('working', 'Half of it done'),
    ...pieces(texts),
    status('completed'),
  );
  const [first, second] = script.rows.filter(({ count }) => count > 1).map(({ event }) => event) as [number, number];

  test('any page of expanded runs is a slice of the whole, and every event is found where it is listed', () => {
    const list = script.views.rowList({});
    const all = list.page([second, first], 0, 1000);
    expect(all.total).toBe(script.rows.length + 100);
    expect(all.rows.filter(({ nested }) => nested).map(({ title }) => title)).toEqual(
      [...texts, ...texts].map((text) => text.trim()),
    );
    expect(list.page([first, second], 48, 10).rows).toEqual(all.rows.slice(48, 58));
    expect(list.page([first, second], 'end', 3).rows).toEqual(all.rows.slice(-3));
    const located = all.rows.map(
      ({ event, expanded }) => list.locate([first, second], event)!.position - Number(expanded),
    );
    expect(located).toEqual([...all.rows.keys()]);
  });

  test('filters narrow by kind, and a search finds a phrase across chunks', () => {
    expect(script.views.rowList({ kinds: ['status'] }).page([], 0, 10).total).toBe(2);
    const { rows } = script.views.rowList({ search: '41 WORD42' }).page([first], 0, 10);
    expect(rows.map(({ nested, title }) => (nested ? title : 'run'))).toEqual(['run', 'word42', 'run']);
  });
});
