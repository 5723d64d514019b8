import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { blankAnswer, shownDraft, withShownDraft } from '../../renderer/composer/draft/answer';
import { callRequestOf } from '../../renderer/composer/draft/call-request';
import { continuationOf, withContinuation } from '../../renderer/composer/draft/continuation';
import { conversionOf } from '../../renderer/composer/draft/conversion';
import { startingParams, messageParams, modeOf, withMode, type Draft } from '../../renderer/composer/draft/draft';
import {
  detachFiles,
  fileSize,
  fileTokensIn,
  inlineFiles,
  newFileToken,
} from '../../renderer/composer/draft/file-tokens';
import {
  assertFinished,
  jsonOrUnfinished,
  numberOrText,
  paramAt,
  readParams,
  unfinishedText,
  withOperation,
  withParam,
} from '../../renderer/composer/draft/params';
import {
  partsOf,
  withMessageText,
  withoutBlankText,
  withPartMoved,
  withPartsAdded,
} from '../../renderer/composer/draft/parts';
import { withAgent } from '../../renderer/composer/draft/with-agent';
import type { State } from '../../shared/protocol/states';
import { OPERATIONS } from '../../shared/protocol/wire';
import type { Overview } from '../../shared/recording/views';

const agent = 'http://127.0.0.1:1';
const draftOf = (params = messageParams('hello')): Draft => ({ agent, operation: 'SendMessage', params });
const seeded = { seed: 7, numRuns: 200 };

describe('editing', () => {
  test('the text typed is the text sent', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (text) => {
        expect(JSON.parse(withMessageText(draftOf(), text).params).message.parts).toEqual([{ text }]);
      }),
      seeded,
    );
  });

  test('a form edit keeps numbers as typed and members that the form does not know', () => {
    const draft = draftOf('{"odd":true,"message":{"parts":[{"data":{"id":9007199254740993,"price":1.50}}]}}');
    const { params } = withParam(withMessageText(draft, 'x'), ['configuration', 'historyLength'], numberOrText('2.0'));
    for (const kept of ['9007199254740993', '1.50', '"historyLength": 2.0', '"odd": true'])
      expect(params).toContain(kept);
  });

  test('clearing the last option removes its object', () => {
    const path = ['configuration', 'historyLength'];
    expect(withParam(withParam(draftOf(), path, 0), path, undefined)).toEqual(draftOf());
  });

  test('a form edit never overwrites JSON that does not parse', () => {
    expect(withMessageText(draftOf('{"message": '), 'x').params).toBe('{"message": ');
  });

  test('an unfinished JSON field moves with its part and stops the send', () => {
    const draft = withPartsAdded(draftOf(), [{ data: jsonOrUnfinished('{"a":') }]);
    expect(() => assertFinished(draft.params)).toThrow('The data of part 2 is not valid JSON yet.');
    expect(() => assertFinished(withPartMoved(draft, 1, 0).params)).toThrow('part 1');
    expect(() => assertFinished(messageParams('(unfinished JSON)'))).not.toThrow();
  });

  test('the untouched text box is sent only when there is nothing else', () => {
    const blank = draftOf(messageParams(''));
    expect(partsOf(withoutBlankText(blank))).toEqual([{ text: '' }]);
    expect(partsOf(withoutBlankText(withPartsAdded(blank, [{ data: null }])))).toEqual([{ data: null }]);
  });

  test('switching operation carries the task id along and brings the message back', () => {
    const get = withOperation(draftOf(), 'GetTask', 'task-1');
    const list = withOperation(withParam(get, ['id'], 'task-2'), 'ListTaskPushNotificationConfigs', 'task-1');
    expect(paramAt(get, ['id'])).toBe('task-1');
    expect(JSON.parse(list.params)).toEqual({ taskId: 'task-2' });
    expect(withOperation(list, 'SendStreamingMessage').params).toBe(draftOf().params);
  });

  test('credentials and consent stay behind when the request moves to another agent', () => {
    const draft: Draft = {
      ...draftOf(),
      url: 'http://127.0.0.1:3',
      auth: { type: 'bearer', token: 't' },
      allowOrigins: [agent],
      headers: [
        ['X-Api-Key', 'k'],
        ['Cookie', 'a=b'],
        ['X-Trail', 'north'],
      ],
    };
    expect(withAgent(draft, { address: 'http://127.0.0.1:2', streaming: true })).toEqual({
      ...draftOf(),
      agent: 'http://127.0.0.1:2',
      operation: 'SendStreamingMessage',
      headers: [['X-Trail', 'north']],
    });
  });

  test.each(['wait', 'stream', 'poll', 'push'] as const)('mode %s reads back', (mode) => {
    expect(modeOf(withMode(withMode(draftOf(), 'push'), mode))).toBe(mode);
  });
});

describe('large files', () => {
  test('leave the draft and come back byte for byte', async () => {
    await fc.assert(
      fc.property(fc.uint8Array({ minLength: 1600, maxLength: 1700 }), (bytes) => {
        const files = new Map<string, string>();
        const json = JSON.stringify({ parts: [{ raw: Buffer.from(bytes).toString('base64') }, { raw: 'aGk=' }] });
        const detached = detachFiles(json, (base64) => {
          const token = newFileToken(base64);
          files.set(token, base64);
          return token;
        });
        expect(fileTokensIn(detached).map(fileSize)).toEqual([bytes.length]);
        expect(inlineFiles(detached, (token) => files.get(token)!)).toBe(json);
      }),
      { seed: 7, numRuns: 20 },
    );
  });

  test('a token survives being decoded and encoded as base64', () => {
    const token = newFileToken('aGk=');
    expect(Buffer.from(token, 'base64').toString('base64')).toBe(token);
  });
});

describe('where the next request goes', () => {
  const thread = { recordingId: 'r', agent };
  const overview = (state: State, summary = {}) =>
    ({ summary: { agent, kind: 'call', ...summary }, task: { id: 't', state }, contextId: 'c' }) as Overview;

  test.each(['input-required', 'auth-required'] as const)('%s continues the task in its recording', (state) => {
    const next = continuationOf(draftOf(), thread, overview(state));
    expect(next.recordingId).toBe('r');
    expect(JSON.parse(withContinuation(draftOf(), next).params).message).toMatchObject({ taskId: 't', contextId: 'c' });
  });

  test('an answer is written apart from its question’s message, unless the user had already typed on', () => {
    const waiting = overview('input-required');
    const sent = { ...thread, draft: draftOf(), answer: blankAnswer(draftOf()) };
    expect(partsOf(shownDraft(sent, waiting))).toEqual([{ text: '' }]);
    const answered = {
      ...sent,
      ...withShownDraft(sent, waiting, withMessageText(shownDraft(sent, waiting), 'Friday')),
    };
    expect(partsOf(shownDraft(answered, waiting))).toEqual([{ text: 'Friday' }]);
    expect(shownDraft(answered, overview('completed'))).toEqual(draftOf());

    const typedOn = { ...sent, ...withShownDraft(sent, overview('working'), withMessageText(draftOf(), 'early')) };
    expect(partsOf(shownDraft(typedOn, waiting))).toEqual([{ text: 'early' }]);
  });

  test('a finished task leaves only its context', () => {
    expect(continuationOf(draftOf(), thread, overview('completed'))).toEqual({ contextId: 'c' });
  });

  test('a call that failed does not lose the conversation', () => {
    const failed = { summary: { agent, kind: 'call' } } as Overview;
    expect(continuationOf(draftOf(), { ...thread, contextId: 'c' }, failed)).toEqual({ contextId: 'c' });
  });

  test('the user can start a new task or a new conversation', () => {
    const waiting = overview('input-required');
    expect(continuationOf(draftOf(), { ...thread, fresh: 'task' }, waiting)).toEqual({ contextId: 'c' });
    expect(continuationOf(draftOf(), { ...thread, fresh: 'conversation' }, waiting)).toEqual({});
  });

  test('ids typed by the user win, and none reach another agent', () => {
    const waiting = overview('input-required');
    expect(continuationOf(withParam(draftOf(), ['message', 'taskId'], 'other'), thread, waiting)).toEqual({});
    expect(continuationOf({ ...draftOf(), agent: 'http://127.0.0.1:2' }, thread, waiting)).toEqual({});
  });

  test('a call about the same task joins its timeline, unless that is an imported trace', () => {
    const get = withOperation(draftOf(), 'GetTask', 't');
    expect(continuationOf(get, thread, overview('working'))).toEqual({ recordingId: 'r' });
    expect(continuationOf(get, thread, overview('working', { kind: 'trace' })).recordingId).toBeUndefined();
  });
});

describe('pasted JSON', () => {
  test('0.3 is offered for conversion, with its numbers as typed', () => {
    const pasted = '{"method":"message/stream","params":{"message":{"parts":[{"kind":"data","data":{"n":1.50}}]}}}';
    const { found, change } = conversionOf(draftOf(pasted))!;
    expect(found).toBe('written in 0.3 JSON-RPC');
    expect(change.operation).toBe('SendStreamingMessage');
    expect(change.params.replace(/\s/g, '')).toBe('{"message":{"parts":[{"data":{"n":1.50}}]}}');
  });

  test.each(OPERATIONS)('a new %s is not', (operation) => {
    expect(conversionOf({ operation, params: startingParams(operation) })).toBeUndefined();
  });

  test('no JSON makes the form throw', async () => {
    const shaped = fc.oneof(fc.jsonValue(), fc.record({ message: fc.record({ parts: fc.jsonValue() }) }));
    await fc.assert(
      fc.property(shaped, fc.constantFrom(...OPERATIONS), (value, operation) => {
        const draft = { ...draftOf(JSON.stringify(value)), operation };
        conversionOf(draft);
        expect(callRequestOf(withMessageText(draft, 'x'), { contextId: 'c' }).operation).toBe(operation);
      }),
      seeded,
    );
  });

  test('nesting past the limit is a sentence, not a crash', () => {
    const deep = `{"metadata":${'['.repeat(20_000)}${']'.repeat(20_000)}}`;
    expect(readParams(deep).problem).toMatch(/nest/);
    expect(unfinishedText(jsonOrUnfinished(deep))).toBe(deep);
  });
});
