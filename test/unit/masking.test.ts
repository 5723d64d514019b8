import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isSearchable } from '../../shared/masking/common-values';
import { createFrameMasker } from '../../shared/masking/frame-masker';
import { maskStored } from '../../shared/masking/mask-stored';
import { SecretSet } from '../../shared/masking/secret-set';
import type { Header } from '../../shared/protocol/wire';
import type { Frame } from '../../shared/recording/frame';

const SEEDED = { seed: 5, numRuns: 300 };
const TOKEN = 'vK3-quarry.Lantern_82xq';

const frame = (kind: Frame['kind'], body: string | Uint8Array = '', meta?: unknown, exchange = 0) =>
  ({ kind, exchange, time: 0, meta, bytes: Buffer.from(body) }) as Frame;
const request = (body = '', headers: Header[] = [], url = 'http://agent.test/rpc') =>
  frame('request', body, { source: 'call', method: 'POST', url, headers });
const close = frame('close', '', { by: 'peer' });
const textOf = (frames: Frame[]) => Buffer.concat(frames.map(({ bytes }) => bytes)).toString();
const stars = (text: string) => '*'.repeat(Buffer.byteLength(text));

function setOf(...values: string[]) {
  const secrets = new SecretSet();
  secrets.add(values);
  return secrets;
}

/** Masks a response body that arrives in pieces, one call for each, and checks what holds for every body. */
function maskBody(secrets: SecretSet, body: string, cuts: number[] = [], first = request()): string {
  const bytes = Buffer.from(body);
  const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  const chunks = edges.slice(1).map((end, index) => frame('chunk', bytes.subarray(edges[index], end)));
  const masker = createFrameMasker(secrets);
  const masked = [first, ...chunks, close].flatMap((one) => masker.mask([one])).slice(1, -1);
  expect(masked.map((one) => one.bytes.length)).toEqual(chunks.map((one) => one.bytes.length));
  expect(textOf(chunks)).toBe(body);
  return textOf(masked);
}

const ascii = fc.string({ minLength: 8, maxLength: 60 });
const accented = fc.string({ unit: fc.constantFrom(...'abcXYZ019é€😀"\\/<&+ '), minLength: 8, maxLength: 30 });
const usable = (value: string) => value === value.trim() && isSearchable(value);
const anySecret = fc.oneof(ascii, accented).filter(usable);
const padding = fc.string({ unit: fc.constantFrom(...'lmnop '), maxLength: 12 });
const cuts = fc.array(fc.nat(), { maxLength: 12 });
const unitOf = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

describe('a known secret', () => {
  const writers = [
    (text: string) => JSON.stringify(text),
    (text: string) => JSON.stringify(text).replace(/[^ -~]/g, unitOf),
    (text: string) => JSON.stringify(text).replace(/[<>&]/g, unitOf),
    (text: string) => JSON.stringify(text).replaceAll('/', '\\/'),
  ];

  test('is masked in JSON from any writer, wherever the chunks end, and the JSON still parses', async () => {
    await fc.assert(
      fc.property(
        anySecret,
        padding,
        padding,
        fc.constantFrom(...writers),
        cuts,
        (secret, before, after, write, at) => {
          const { note } = JSON.parse(maskBody(setOf(secret), `{"note":${write(before + secret + after)}}`, at));
          expect(note).toMatch(new RegExp(`^${before}\\*{${secret.length},}${after}$`));
        },
      ),
      SEEDED,
    );
  });

  test('is masked in a URL, a form and JSON inside JSON', async () => {
    const escapes = [
      encodeURIComponent,
      encodeURI,
      (text: string) => new URLSearchParams({ v: text }).toString().slice(2),
      (text: string) => JSON.stringify(JSON.stringify(text)).slice(3, -3),
    ];
    await fc.assert(
      fc.property(anySecret, fc.constantFrom(...escapes), cuts, (secret, escape, at) => {
        expect(maskBody(setOf(secret), `\t${escape(secret)}\n`, at)).toBe(`\t${stars(escape(secret))}\n`);
      }),
      SEEDED,
    );
  });

  test('is masked in base64 at every alignment and in both alphabets, which still decodes around it', async () => {
    // With an escape at either end, the secret's JSON spelling can claim one neighbouring byte.
    const unescapedEnds = anySecret.filter((secret) => !/^["\\]|["\\]$/.test(secret));
    const alphabet = fc.constantFrom('base64' as const, 'base64url' as const);
    await fc.assert(
      fc.property(unescapedEnds, padding, padding, alphabet, cuts, (secret, before, after, encoding, at) => {
        const masked = maskBody(setOf(secret), Buffer.from(before + secret + after).toString(encoding), at);
        expect(masked).toMatch(encoding === 'base64' ? /^[\w+/]+=*$/ : /^[\w-]+$/);
        const decoded = Buffer.from(masked, encoding).toString('latin1');
        expect(decoded).toMatch(new RegExp(`^${before}[^"]\\*{${Buffer.byteLength(secret) - 2}}[^"]${after}$`));
      }),
      SEEDED,
    );
  });

  test('is masked in base64 that is broken into lines, which stay as they are', async () => {
    const plain = fc.stringMatching(/^[\w.-]{8,150}$/).filter(isSearchable);
    const lines = fc.tuple(fc.constantFrom(60, 64, 76), fc.constantFrom('\n', '\r\n'));
    const write = fc.constantFrom(...writers, undefined);
    await fc.assert(
      fc.property(plain, fc.nat(120), lines, write, cuts, (secret, lead, [width, gap], toJson, at) => {
        const text = btoa(`${'?'.repeat(lead)}${secret}.`).replace(new RegExp(`.{${width}}`, 'g'), `$&${gap}`);
        const body = maskBody(setOf(secret), toJson?.(text) ?? text, at);
        const masked: string = toJson ? JSON.parse(body) : body;
        expect(masked.replace(/\S/g, 'x')).toBe(text.replace(/\S/g, 'x'));
        expect(atob(masked)).toMatch(new RegExp(`^\\?{${lead}}[^]\\*{${secret.length - 2}}[^]\\.$`));
      }),
      SEEDED,
    );
  });

  test('leaves other bytes as they were', async () => {
    await fc.assert(
      fc.property(fc.json(), cuts, (body, at) => {
        expect(maskBody(setOf(TOKEN), body, at)).toBe(body);
      }),
      SEEDED,
    );
  });

  test('is masked in a gRPC message, trailers and an error', () => {
    const details = Buffer.from(`\x08\x10\x12\x17${TOKEN}`).toString('base64');
    const masked = createFrameMasker(setOf(TOKEN)).mask([
      frame('message', `\x0a\x17${TOKEN}\x10\x01`),
      frame('trailers', '', { headers: [['grpc-status-details-bin', details]] }),
      frame('error', '', { name: 'Error', message: `Refused ${TOKEN}.` }),
    ]);
    expect(textOf(masked)).toBe(`\x0a\x17${stars(TOKEN)}\x10\x01`);
    const [[, maskedDetails]] = (masked[1]!.meta as { headers: [Header] }).headers;
    expect(atob(maskedDetails).slice(0, 4)).toBe('\x08\x10\x12\x17');
    expect(atob(maskedDetails).slice(5)).toBe(stars(TOKEN).slice(1));
    expect(masked[2]!.meta).toMatchObject({ message: `Refused ${stars(TOKEN)}.` });
  });

  test('of digits leaves a JSON number a number', () => {
    expect(maskBody(setOf('40718265530917'), '{"n":40718265530917}')).toBe('{"n":99999999999999}');
  });

  test.each(['test', 'completed', 'input-required', 'messageId', 'application/json', '2031-04-09', 'aaaaaaaaaa'])(
    'such as %s is masked in its own field only',
    (value) => {
      const [masked] = createFrameMasker(setOf(value)).mask([request(`"${value}"`, [['X-Gate', value]])]);
      expect(masked!.meta).toMatchObject({ headers: [['X-Gate', stars(value)]] });
      expect(textOf([masked!])).toBe(`"${value}"`);
    },
  );
});

describe('holding frames back', () => {
  test('lasts only while a secret could follow, and does not delay other exchanges', () => {
    const masker = createFrameMasker(setOf(TOKEN));
    expect(masker.mask([frame('chunk', 'data: {}\n\n')])).toHaveLength(1);
    expect(masker.mask([frame('chunk', 'data: vK3-'), frame('chunk', 'other', undefined, 1)])).toMatchObject([
      { exchange: 1 },
    ]);
    expect(textOf(masker.mask([frame('chunk', 'no\n\n')]))).toBe('data: vK3-no\n\n');
  });

  test('ends with the exchange, or with a flush', () => {
    const masker = createFrameMasker(setOf(TOKEN));
    masker.mask([frame('chunk', 'vK3'), frame('chunk', 'vK', undefined, 1)]);
    expect(masker.mask([close]).map(({ kind }) => kind)).toEqual(['chunk', 'close']);
    expect(textOf(masker.flush())).toBe('vK');
  });
});

describe('a secret spelled out over artifact chunks', () => {
  const event = (text: string) =>
    `data: {"artifactUpdate":{"artifact":{"parts":[{"text":${JSON.stringify(text)}}]}}}\n\n`;

  test('loses all but at most its first three characters', async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 12 }), padding, cuts, (size, before, at) => {
        const pieces = `${before}${TOKEN} done`.match(new RegExp(`.{1,${size}}`, 'g'))!;
        const masked = maskBody(setOf(TOKEN), pieces.map(event).join(''), at);
        const events = masked.trim().split('\n\n');
        const text = events.map((line) => JSON.parse(line.slice(6)).artifactUpdate.artifact.parts[0].text).join('');
        expect(text.slice(before.length + 3)).toBe(`${stars(TOKEN).slice(3)} done`);
      }),
      SEEDED,
    );
  });

  test('does not hold up a task that asks for input', () => {
    const masker = createFrameMasker(setOf(TOKEN));
    expect(masker.mask([frame('chunk', event('see vK3-q'))])).toHaveLength(0);
    expect(masker.mask([frame('chunk', 'data: {"state":"TASK_STATE_INPUT_REQUIRED"}\n\n')])).toHaveLength(2);
  });

  test('does not hold up an event that ends in its first letters', () => {
    expect(createFrameMasker(setOf(TOKEN)).mask([frame('chunk', event('see vK'))])).toHaveLength(1);
  });
});

describe('credential fields', () => {
  const headers: [string, string, string][] = [
    ['Authorization', 'Bearer abc', 'Bearer ***'],
    ['authorization', 'abc', '***'],
    ['Proxy-Authorization', 'Basic YTpi', 'Basic ****'],
    ['X-Goog-Api-Key', 'abc', '***'],
    ['Ocp-Apim-Subscription-Key', 'abc', '***'],
    ['X-A2A-Notification-Token', 'abc', '***'],
    ['Cookie', 'sid=abc; lang=en', 'sid=***; lang=**'],
    ['Set-Cookie', 'sid=abc; Path=/', 'sid=***; Path=/'],
    ['Location', '/back?code=abc&state=s', '/back?code=***&state=s'],
    ['WWW-Authenticate', 'Bearer realm="x"', 'Bearer realm="x"'],
    ['Idempotency-Key', 'abc', 'abc'],
    ['X-Session-Id', 'abc', 'abc'],
  ];

  test.each(headers)('%s: %s', (name, value, expected) => {
    const [masked] = createFrameMasker(new SecretSet()).mask([request('', [[name, value]])]);
    expect(masked!.meta).toMatchObject({ headers: [[name, expected]] });
  });

  test('a key in the URL is masked, and a page token is not', () => {
    const [masked] = createFrameMasker(new SecretSet()).mask([
      request('', [], 'http://u:pw@a.test/tasks?pageToken=p2&api_key=a%2Fb'),
    ]);
    expect(masked!.meta).toMatchObject({ url: 'http://u:**@a.test/tasks?pageToken=p2&api_key=*****' });
  });

  test('teach the masker their values, and a Basic password too', () => {
    const basic: Header = ['Authorization', `Basic ${btoa(`ada:${TOKEN}`)}`];
    expect(maskBody(new SecretSet(), `saw ${TOKEN}`, [9], request('', [basic]))).toBe(`saw ${stars(TOKEN)}`);
  });

  test('of OAuth are masked wherever the reply is cut, and an error code is not', async () => {
    const reply = (access: string, refresh: string) =>
      `{"access_token" : "${access}","refresh_token":"${refresh}","code":"7","echo":"${access}"}`;
    await fc.assert(
      fc.property(cuts, (at) => {
        expect(maskBody(new SecretSet(), reply(TOKEN, 'r1'), at)).toBe(reply(stars(TOKEN), '**'));
      }),
      SEEDED,
    );
    const harmless = '{"scopes":{"refresh_token":"Act while you are away"},"deviceCode":"pump-0042-north"}';
    expect(maskBody(new SecretSet(), harmless)).toBe(harmless);
    expect(maskBody(new SecretSet(), '{"access_token":"cut-o')).toBe('{"access_token":"*****');
    const form = request('grant_type=authorization_code&code=c1&code_verifier=v1', [
      ['Content-Type', 'application/x-www-form-urlencoded'],
    ]);
    expect(textOf(createFrameMasker(new SecretSet()).mask([form]))).toBe(
      'grant_type=authorization_code&code=**&code_verifier=**',
    );
  });

  test('of a push config are masked, and a token in a data part is not', () => {
    const send = (secret: string) =>
      JSON.stringify({
        configuration: { pushNotificationConfig: { authentication: { credentials: secret }, token: secret } },
        message: { parts: [{ data: { token: 'word' } }] },
      });
    expect(textOf(createFrameMasker(new SecretSet()).mask([request(send('t1'))]))).toBe(send('**'));
    const list = request('{"method":"tasks/pushNotificationConfig/list"}');
    expect(maskBody(new SecretSet(), '{"result":[{"token":"t1"},{"token":"t2"}]}', [3, 22], list)).toBe(
      '{"result":[{"token":"**"},{"token":"**"}]}',
    );
  });

  test('are counted by kind, and masking twice changes nothing', () => {
    const frames = [
      request(
        `{"said":"${TOKEN}"}`,
        [
          ['Authorization', `Bearer ${TOKEN}`],
          ['Cookie', 'a=1; b=2'],
        ],
        'http://a.test/?key=k',
      ),
      close,
    ];
    const masker = createFrameMasker(new SecretSet());
    const once = masker.mask(frames);
    expect(masker.report()).toEqual({ header: 1, cookie: 2, parameter: 1, echo: 1 });
    expect(createFrameMasker(new SecretSet()).mask(once)).toEqual(once);
  });

  test('may bring any number of new values, of which the latest are searched for', () => {
    const secrets = new SecretSet();
    for (let index = 0; index < 3000; index++) secrets.learn(`rotating-${index}-value`);
    expect(secrets.maskText('rotating-2999-value')).toBe(stars('rotating-2999-value'));
  });
});

describe('saved state', () => {
  test('loses the credentials of a draft at any depth', () => {
    const draft = (secret: string) =>
      JSON.stringify({
        key: 'tab-1',
        headers: [
          ['Authorization', `Bearer ${secret}`],
          ['X-Trace', 'on'],
        ],
        auth: { type: 'apiKey', name: 'X-Gate', value: secret },
        wire: { url: `http://a.test/?api_key=${secret}` },
        params: JSON.stringify({ token: secret, pageToken: 'p2' }, null, 2),
        shelved: `{"credentials": "${secret}", "unfinish`,
      });
    expect(maskStored(draft('pw1'), new SecretSet())).toBe(draft('***'));
  });

  test('without a secret is left exactly as it is', () => {
    const state =
      '{ "tabs": [{ "key": "a", "tags": ["key", "west"], "text": "key: west", "headers": [["Authorization", "Bearer {{token}}"]], "params": "{\\"n\\": 1.50}" }] }';
    expect(maskStored(state, setOf(TOKEN))).toBe(state);
  });
});
