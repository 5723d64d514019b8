import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GrpcMessages, grpcFrame } from '../../electron/relay/grpc-messages';
import { concatBytes, toBytes, toText } from '../../shared/bytes';
import { readAgent } from '../../shared/card/agent';
import type { Json } from '../../shared/json/json';
import { IdRewriter } from '../../shared/relay/id-rewriter';
import { Matcher, type Asked } from '../../shared/relay/matcher';
import type { RecordedCall } from '../../shared/relay/replay-script';
import { relatedTo, sequenceOf } from '../../shared/relay/sequence';
import { TapRoutes } from '../../shared/relay/tap-routes';
import type { TappedCall } from '../../shared/relay/views';

const SEEDED = { seed: 7, numRuns: 300 };
const cuts = fc.array(fc.nat(), { maxLength: 40 });

function cutUp(bytes: Uint8Array, at: number[]): Uint8Array[] {
  const ends = [...at.map((n) => n % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return ends.map((end, i) => bytes.subarray(ends[i - 1] ?? 0, end));
}

test('ids are replaced and nothing else, however a body is laid out and cut', async () => {
  const id = fc.oneof(fc.integer(), fc.string({ unit: 'grapheme' }), fc.constantFrom('a"b\\', 'id', '},'));
  const layout = fc.record({
    sse: fc.boolean(),
    idFirst: fc.boolean(),
    indent: fc.constantFrom(0, 2),
    end: fc.constantFrom('\n', '\r\n', '\r'),
  });
  const property = fc.property(
    id,
    id,
    fc.array(fc.jsonValue(), { minLength: 1, maxLength: 3 }),
    layout,
    cuts,
    (recorded, asked, results, { sse, idFirst, indent, end }, at) => {
      const body = (own: Json) => {
        const texts = results.map((value) => {
          const rest = { note: 'id', result: { id: recorded, value } };
          return JSON.stringify(idFirst ? { id: own, ...rest } : { ...rest, id: own }, null, indent);
        });
        const decoy = `: {"id":${JSON.stringify(recorded)}}${end}`;
        return sse
          ? texts.map((text) => `${decoy}data: ${text.replaceAll('\n', `${end}data: `)}${end}${end}`).join('')
          : texts[0]!;
      };
      const rewriter = new IdRewriter(recorded, asked);
      const pieces = cutUp(toBytes(body(recorded)), at).map((piece) => rewriter.feed(piece));
      expect(toText(concatBytes([...pieces, rewriter.end()]))).toBe(body(asked));
    },
  );
  await fc.assert(property, SEEDED);
});

test('gRPC messages are found however the body is cut', async () => {
  const property = fc.property(fc.array(fc.uint8Array()), cuts, (messages, at) => {
    const found: Uint8Array[] = [];
    const reader = new GrpcMessages((message) => found.push(new Uint8Array(message)));
    for (const piece of cutUp(concatBytes(messages.map(grpcFrame)), at)) reader.feed(piece);
    expect([found, reader.pendingBytes]).toEqual([messages, 0]);
  });
  await fc.assert(property, SEEDED);
});

describe('the routes of a tap', () => {
  const routesFor = (
    url: string,
    cardUrl = 'https://agents.example/a/.well-known/agent-card.json?api_key=secret-key',
  ) => {
    const text = JSON.stringify({ url, protocolVersion: '0.3.0' });
    return new TapRoutes(readAgent({ address: 'agent', text, cardUrl }), 7000);
  };
  const route = (routes: TapRoutes, path: string) => routes.route(new URL(`http://127.0.0.1:7000${path}`), false)?.url;

  test('no path leads out of the agent', async () => {
    const routes = routesFor('https://agents.example/a/rpc');
    const piece = fc.constantFrom(
      '/a',
      '/',
      '/..',
      '/%2e%2e',
      '%2f',
      '\\',
      '@x.example',
      '/~origin-0',
      '/~origin-1',
      '/b',
      '?q',
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const url = route(routes, `/a${pieces.join('')}`);
      if (url) expect(new URL(decodeURIComponent(url)).href).toMatch(/^https:\/\/agents\.example\/a(?:[/?]|$)/);
    });
    await fc.assert(property, SEEDED);
    expect(route(routes, '/a/rpc?x=1')).toBe('https://agents.example/a/rpc?x=1');
  });

  test('the key in the card’s address is not lent to clients', () => {
    expect(route(routesFor('https://agents.example/a/rpc'), '/.well-known/agent-card.json')).toBe(
      'https://agents.example/a/.well-known/agent-card.json',
    );
  });

  test('an agent that advertises its tap is called where its card is', () => {
    expect(route(routesFor('http://localhost:7000/rpc'), '/rpc')).toBe('https://agents.example/rpc');
  });
});

describe('matching messages to turns', () => {
  const speaks = { binding: 'rest', version: '1.0', operation: 'SendMessage' } as const;
  const matcherOf = (...turns: [content: string, taskId: string, asked?: Partial<Asked>][]) => {
    const calls = turns.map(([content, taskId, asked], exchange) => ({
      ...speaks,
      exchange,
      taskId,
      contextId: `of-${taskId[0]}`,
      asked: { content, ...asked },
    }));
    const matcher = new Matcher(calls as RecordedCall[]);
    return (content: string, ids: Partial<Asked> = {}) => {
      const match = matcher.match({ ...speaks, content, ...ids });
      return 'call' in match ? match.call.exchange : match.error;
    };
  };

  test('an equal message finds its conversation, and others take them in turn', () => {
    const send = matcherOf(['north', 'a'], ['south', 'b']);
    expect([send('south'), send('south'), send('other'), send('other'), send('other')]).toEqual([1, 1, 0, 1, 0]);
  });

  test('equal answers take successive turns, and a reworded one takes the next', () => {
    const ids = { taskId: 'a' };
    const send = matcherOf(['book', 'a'], ['yes', 'a', ids], ['yes', 'a', ids]);
    expect([send('book'), send('yes', ids), send('yes', ids)]).toEqual([0, 1, 2]);
    expect([send('book'), send('sure', ids), send('fine', ids), send('more', ids)]).toEqual([
      0,
      1,
      2,
      'UnsupportedOperationError',
    ]);
    expect(send('yes', { taskId: 'unheard-of' })).toBe('TaskNotFoundError');
  });

  test('a client may keep to a context id of its own', () => {
    const send = matcherOf(['one', 'a1', { contextId: 'of-a' }], ['two', 'a2', { contextId: 'of-a' }]);
    for (const contextId of ['mine', 'mine', 'of-a'])
      expect([send('one', { contextId }), send('2', { contextId })]).toEqual([0, 1]);
  });
});

describe('who called whom', () => {
  const call = (agent: string, startedAt: number, endedAt: number, more: Partial<TappedCall> = {}) =>
    ({
      agent,
      agentName: agent,
      operation: 'SendMessage',
      startedAt,
      endedAt,
      referenceTaskIds: [],
      ...more,
    }) as TappedCall;
  const hops = (...given: TappedCall[]) => {
    const { lanes, calls } = sequenceOf(given, false);
    return calls
      .map(({ from, to, guessed }) => `${lanes[from]!.name}${guessed ? '?' : ''}>${lanes[to]!.name}`)
      .join(' ');
  };
  const traced = (parentId: string) => ({ traceId: 't', parentId });

  test('calls that merely overlap are not linked', () => {
    expect(hops(call('A', 0, 9), call('B', 1, 2))).toBe('Client>A Client>B');
  });

  test('a context or a referenced task links them, while the caller is at work', () => {
    const first = call('A', 0, 1, { contextId: 'c', taskId: 'a', state: 'working' });
    const poll = call('B', 20, 21, { operation: 'GetTask', taskId: 'b' });
    const given = [
      first,
      call('B', 2, 3, { contextId: 'c', taskId: 'b' }),
      call('C', 4, 5, { referenceTaskIds: ['a'] }),
      poll,
    ];
    expect(hops(...given)).toBe('Client>A A>B A>C A>B');
    expect(relatedTo('a', sequenceOf([...given, call('C', 6, 7)], false).calls).size).toBe(4);
  });

  test('calls under one span are siblings, and an unclear caller is marked', () => {
    const outer = [call('A', 0, 9, traced('1')), call('B', 1, 8, traced('2'))];
    expect(hops(...outer, call('C', 2, 3, traced('2')))).toBe('Client>A A>B A>C');
    expect(hops(...outer, call('C', 2, 3, traced('3')))).toBe('Client>A A>B B?>C');
  });
});
