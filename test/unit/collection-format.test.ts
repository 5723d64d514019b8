import { readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import * as fc from 'fast-check';
import { parse } from 'yaml';
import { describe, expect, test } from 'vitest';
import { fileJsonSchema, type FileKind } from '../../shared/collections/file-schemas';
import { withCredentialsNamed } from '../../shared/collections/find-credentials';
import { maskSource } from '../../shared/collections/mask-source';
import { parseFile } from '../../shared/collections/parse-file';
import { readCurl } from '../../shared/collections/read-curl';
import { readYaml } from '../../shared/collections/read-yaml';
import { differencesIn, type RequestResult } from '../../shared/collections/run-results';
import { formOf, variablesProblem, withForm } from '../../shared/collections/settings-form';
import { shellWords } from '../../shared/collections/shell-words';
import { escapeVariables, Filler, type Scope } from '../../shared/collections/variables';
import { patchYaml, writeYaml } from '../../shared/collections/write-yaml';
import { maskStored } from '../../shared/masking/mask-stored';
import { SecretSet } from '../../shared/masking/secret-set';
import { junitXml } from '../../shared/reports/junit';
import { sending } from '../support/collection-files';

const SEEDED = { seed: 6, numRuns: 300 };
const request = (text: string) => parseFile('request', text, 'a.yml');
const scopeOf = (values: object, literal = false): Scope =>
  new Map(Object.entries(values).map(([name, value]) => [name, { value, source: 'test', literal }]));

describe('reading', () => {
  test('takes files as people type and save them', () => {
    const typed = `\uFEFFname: 2024\nprotocol: 1.0\nbinding: JSONRPC\nagent: {{baseUrl}}\nheaders:\n${sending('hé')}`;
    expect(request(`${typed}expect:\n  state: TASK_STATE_INPUT_REQUIRED\n`.replaceAll('\n', '\r\n'))).toMatchObject({
      name: '2024',
      protocol: '1.0',
      binding: 'jsonrpc',
      agent: '{{baseUrl}}',
      expect: { state: 'input-required' },
    });
  });

  test('keeps the digits of numbers', () => {
    const { json } = readYaml('a: [9007199254740993, 12.50, 01234, 7]', 'a.yml');
    expect(JSON.stringify(json)).toBe('{"a":[9007199254740993,12.50,"01234",7]}');
    expect(writeYaml(json)).toBe('a:\n  - 9007199254740993\n  - 12.50\n  - "01234"\n  - 7\n');
  });

  test.each([
    [sending('a', 'expect:\n  textContain: b\n'), /a.yml:7: expect.textContain is not a check/],
    [sending('a', 'expects:\n  state: failed\n'), /a.yml:6: “expects” is not a key here. Write expect/],
    [sending('a', 'expect:\nstate: failed\n'), /a.yml:7: .*indented under expect/],
    [sending('a', '  expect:\n    state: failed\n'), /a.yml:6: “expect” is inside params/],
    [sending('a', '    capture:\n      id: $.task.id\n'), /a.yml:6: “capture” is inside params/],
    [sending('a', 'timeout: 30s\n'), /a.yml:6: timeout must be a number of seconds/],
    [sending('a', 'expect:\n  state: done\n'), /a.yml:7: expect.state must be one of submitted/],
    [sending('{{a}} and more'), /a.yml:5: Put a value that starts with \{\{ in quotes/],
    [sending('a', '\tname: b\n'), /a.yml:6: /],
    ['```yaml\nname: a\n```\n', /a.yml:1: Remove the Markdown code fence/],
    ['name:\u00a0a\nseq: 1\n', /a.yml:1: A no-break space/],
    ['name: a\rseq: x\r', /a.yml:2: seq must be a number/],
    ['name: a\n<<<<<<< HEAD\n', /a.yml:2: A merge conflict/],
    ['name: a\n', /a.yml:1: operation must be one of SendMessage/],
    ['format: 2\nwhatever: new\n', /a.yml:1: This is format 2.*Update A2A Lens/],
    ['a: &a [*a]\n', /nested more than 100/],
    [`a: ${'['.repeat(50_000)}`, /a.yml:1: It is nested/],
    ['name: a\nname: b\n', /a.yml:2: The key “name” is there twice/],
  ])('names the line of a fault %#', (text, message) => expect(() => request(text)).toThrow(message));

  test('follows aliases, but not into a bomb', () => {
    expect(readYaml('a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}', '').json.b).toEqual({ x: 1, y: 3 });
    const levels = Array.from({ length: 12 }, (_, i) => `l${i + 1}: &l${i + 1} [${Array(9).fill(`*l${i}`)}]`);
    expect(() => readYaml(['l0: &l0 x', ...levels].join('\n'), 'a.yml')).toThrow(/aliases repeat/);
  });
});

describe('writing', () => {
  const own = `# Why this exists
name:   'Stock'    # aligned
owner: depot
agent: {{baseUrl}}
params:
    message:
        parts:
        # the question
        - text: one
        - data: { price: 12.50,  zip: 007 }


notes: a long line that was
    folded by hand
`;
  const edit = (text: string, change: (json: any) => void) => {
    const { json } = readYaml(text, '');
    const after = readYaml(text, '').json;
    change(after);
    return patchYaml(text, 'a.yml', json, after);
  };

  test('changes only the line that was edited', () => {
    const change = (json: any) => (json.params.message.parts[0].text = 'two');
    expect(edit(own, change)).toBe(own.replace('one', 'two'));
    const windows = `\uFEFF${own.replaceAll('\n', '\r\n')}`;
    expect(edit(windows, change)).toBe(windows.replace('one', 'two'));
  });

  test('adds and removes keys, and leaves aliases as they were', () => {
    expect(edit(own, (json) => (json.seq = 2))).toBe(`${own}seq: 2\n`);
    expect(edit(own, (json) => delete json.owner)).toBe(own.replace('owner: depot\n', ''));
    expect(parse(edit('a: &x\n  k: 1\nb: *x\n', (json) => (json.a.k = 2)))).toEqual({ a: { k: 2 }, b: { k: 1 } });
  });

  test('any edit reads back as it was made', async () => {
    const value = fc.jsonValue({ maxDepth: 3 }).map((json) => JSON.parse(JSON.stringify(json)));
    const object = fc.dictionary(fc.constantFrom('a', 'b', 'c d', '1'), value, { noNullPrototype: true });
    await fc.assert(
      fc.property(object, object, (before, after) => {
        const text = patchYaml(`# kept\n\n${writeYaml(before)}`, '', before, after);
        expect(JSON.parse(JSON.stringify(readYaml(text, '').json))).toEqual(after);
        expect(text).toContain('# kept');
      }),
      SEEDED,
    );
  });
});

describe('variables', () => {
  test('any value stays a value, and any text can be escaped', async () => {
    const text = fc.array(fc.constantFrom('{{a}}', '"', '\n', '\\', '$&', '{', '}', 'x')).map((all) => all.join(''));
    await fc.assert(
      fc.property(text, (a) => {
        expect(new Filler(scopeOf({ a }, true)).json({ t: '<{{a}}>' })).toEqual({ t: `<${a}>` });
        expect(new Filler(scopeOf({ a: 'filled' })).json(escapeVariables(a))).toBe(a);
      }),
      SEEDED,
    );
  });

  test('a lone variable keeps its type, and variables can use others', () => {
    const filler = new Filler(scopeOf({ n: 3, url: '{{host}}/a', host: 'h' }));
    expect(filler.json(['{{n}}', '{{ n }}!', '{{url}}'])).toEqual([3, '3!', 'h/a']);
    expect(filler.text('{{$uuid}}')).not.toBe(filler.text('{{$uuid}}'));
  });

  test('names what is missing, circular or too large', () => {
    const filler = new Filler(scopeOf({}));
    filler.json(['{{one}}', 'and {{größe}}']);
    expect(() => filler.assertResolved()).toThrow(/\{\{one\}\}.*\{\{größe\}\}/);
    expect(() => new Filler(scopeOf({ a: '{{b}}', b: '{{a}}' })).text('{{a}}')).toThrow(/refers to itself/);
    const bomb = Object.fromEntries(Array.from({ length: 15 }, (_, i) => [`v${i}`, `{{v${i + 1}}}`.repeat(9)]));
    expect(() => new Filler(scopeOf({ ...bomb, v15: 'x' })).text('{{v0}}')).toThrow(/too much/);
  });
});

test('credentials are found wherever a request holds them', () => {
  const file = {
    url: 'https://a.test/x?api_key=k1&page=2',
    headers: { Authorization: 'Bearer k2', 'X-Api-Key': '{{held}}', Accept: 'text/plain' },
    auth: { type: 'basic', username: 'ada', password: 'k3' },
    params: { message: { token: 'a word' }, configuration: { taskPushNotificationConfig: { token: 'k4' } } },
  };
  expect(withCredentialsNamed('request', file, (value) => value.toUpperCase())).toEqual(
    JSON.parse(JSON.stringify(file).replace(/k(\d)/g, '{{K$1}}')),
  );
});

describe('curl', () => {
  test('a 0.3 call becomes a request in 1.0 names', () => {
    const { call, leftOut } = readCurl(`$ curl -sSk -XPOST 'http://localhost:9/rpc' \\
      -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' \\
      --data-raw $'{"jsonrpc":"2.0","id":1,"method":"message/send","params":{"message":{"kind":"message","messageId":"m","role":"user","parts":[{"kind":"text","text":"it\\'s"}]}}}' | jq .`);
    expect(call).toMatchObject({ binding: 'jsonrpc', version: '0.3', url: 'http://localhost:9/rpc' });
    expect(call.headers).toEqual([['Authorization', 'Bearer {{TOKEN}}']]);
    expect(JSON.parse(call.params)).toEqual({ message: { parts: [{ text: "it's" }] } });
    expect(leftOut).toEqual(['--insecure']);
  });

  test('a REST call takes its params from the URL', () => {
    const { call } = readCurl('curl -u ada:pw -H A2A-Version:1.0 "localhost:9/api/tasks/t1?historyLength=2"');
    expect(call).toMatchObject({ operation: 'GetTask', url: 'http://localhost:9/api', auth: { password: 'pw' } });
    expect(JSON.parse(call.params)).toEqual({ id: 't1', historyLength: 2 });
  });

  const body = '{"jsonrpc":"2.0","id":1,"method":"GetTask","params":{"id":"t1"}}';
  test.each([
    `\`\`\`sh\n# It's ours\ncurl localhost:9 -H 'A: b' -d '${body}'\n\`\`\``,
    `curl localhost:9 \\ -H 'A: b' \\ -d '${body}'|jq .`,
    `curl.exe localhost:9 \`\r\n\u00a0-H 'A: b' -d '${body}' 2>/dev/null`,
    `curl localhost:9 \\\r  -H 'A: b' \\\r  -d '${body}'`,
    `curl -D - --max-redirs 3 localhost:9 -H "A: \\\nb" -d '${body}'; echo`,
  ])('%j is read as it was meant', (command) =>
    expect(readCurl(command)).toEqual(readCurl(`curl localhost:9 -H 'A: b' -d '${body}'`)),
  );

  test('only what a shell would fill in becomes a variable', () => {
    const { call } = readCurl(
      `curl $base/rpc -u 'ada:pa$SWORD' -H "A: $(gcloud auth) \\$5" -d '${body.replace('t1', `'"\${TASK}"'`)}'`,
    );
    expect(call).toMatchObject({
      url: '{{base}}/rpc',
      auth: { password: 'pa$SWORD' },
      headers: [['A', '{{gcloud}} $5']],
    });
    expect(JSON.parse(call.params)).toEqual({ id: '{{TASK}}' });
    const listing = readCurl(`curl -G localhost:9/tasks -H A2A-Version:1.0 --data-urlencode "contextId=a&b $C"`);
    expect(JSON.parse(listing.call.params)).toEqual({ contextId: 'a&b {{C}}' });
  });

  test('a quoted word arrives as it is', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'a \'"\\$|#`;&<>“–\n\u00a0{}()') });
    await fc.assert(
      fc.property(word, (text) => {
        const [single, double] = [text.replaceAll("'", "'\\''"), text.replace(/[\\"$`]/g, '\\$&')];
        expect(shellWords(`x '${single}' "${double}"`)).toEqual(['x', text, text]);
      }),
      SEEDED,
    );
  });

  test.each([
    ['curl –X POST localhost:9', /– where a plain/],
    ['curl localhost:9 -H “A: b”', /“ where a plain/],
    ['curl --limit-rate 3 localhost:9', /“3” and “localhost:9”/],
    ['curl localhost:9 -d @- <<EOF\n{}\nEOF', /standard input/],
    ['wget x', /start with curl/],
    ['curl localhost:9/health', /not an A2A call/],
    ['curl localhost:9 -d @body.json', /in the file body.json/],
    [`curl localhost:9 -d '{"a":`, /cannot be read/],
  ])('%s is refused', (command, message) => expect(() => readCurl(command)).toThrow(message));
});

test('a password of digits is a credential too', () => {
  const { json } = readYaml('auth: {type: basic, password: 73914}\nvariables: {dbPassword: 55, tokenLimit: 4096}', '');
  expect(withCredentialsNamed('request', json, (value) => `s${value}`)).toEqual({
    auth: { type: 'basic', password: '{{s73914}}' },
    variables: { dbPassword: '{{s55}}', tokenLimit: 4096 },
  });
});

test.each([
  ['collection.yml', '# Mine\nauth:\n  type: bearer\n  token: "SECRET"\nvariables:\n  a: 1.10\n'],
  ['f/folder.yml', 'headers:\n  X-Api-Key: "SECRET"\ntimeout: 5s\n'],
  ['r.yml', sending('hello', 'url: http://h/?key=SECRET\n')],
  ['environments/e.yml', 'api-key: "SECRET"\nauth-token: "{{other}}"\nzip: "01234"\n'],
  ['collection.yml', 'auth:\n  token: "SECRET"\nurl: http://h/?key=SECRET\nbroken: [\n'],
])('a stored draft of %s keeps all but its credential', (path, draft) => {
  const typed = draft.replaceAll('SECRET', 'tok-4d5e');
  const stored = maskStored(JSON.stringify({ text: maskSource(typed, path, '') }), new SecretSet());
  expect(JSON.parse(stored).text).toBe(draft.replaceAll('SECRET', '********'));
  expect(maskSource(`${typed}# More\n`, path, typed)).toBe(`${typed}# More\n`);
});

describe('the settings form', () => {
  test('changes only the lines that were edited', () => {
    const own = `# Ours\nowner: qa\nprotocol: 1.0\nbinding: REST\nvariables:\n  # The first\n  a: 1.50 # euros\n  b:\n  c: '7'\n`;
    const form = formOf(own, 'collection.yml');
    expect(form.variables).toEqual([
      ['a', '1.50'],
      ['b', ''],
      ['c', '"7"'],
    ]);
    const variables = form.variables.with(0, ['price', '1.50']);
    expect(withForm(own, 'collection.yml', { ...form, variables, auth: { type: 'none' } })).toBe(
      `${own.replace(' a:', ' price:')}auth: none\n`,
    );
  });

  test.each(['', '# Empty\n', 'variables: {}\n', 'a: 1\nsecrets: [s]\n', 'a: 1\nvariables:\n  b: 2\n'])(
    'reads back what was typed into the environment %j',
    async (own) => {
      const path = 'environments/e.yml';
      const row = fc.tuple(
        fc.constantFrom('a', 'b', 'c', 'secrets', 'variables', 'null'),
        fc.constantFrom('', '12.50', 'x: "y"\nz', '{{a}}', '"1"', '[1]'),
      );
      await fc.assert(
        fc.property(fc.uniqueArray(row, { selector: ([name]) => name }), (variables) => {
          const written = withForm(own, path, { ...formOf(own, path), variables });
          expect(formOf(written, path).variables.sort()).toEqual(variables.toSorted());
          expect(written.includes('# Empty')).toBe(own.includes('# Empty'));
        }),
        { ...SEEDED, numRuns: 60 },
      );
    },
  );

  test('names a row that would be lost', () => {
    expect(
      variablesProblem([
        ['a', '1'],
        ['a ', '2'],
      ]),
    ).toMatch(/a is there twice/);
    expect(variablesProblem([['', '1']])).toMatch(/no name/);
  });
});

test('a matrix shows which lanes disagree', () => {
  const result = (lane: string, state: string, verdict = 'passed') =>
    ({ path: 'a.yml', name: 'A', lane, state, verdict, checks: [] }) as RequestResult;
  const results = [
    result('x', 'completed'),
    result('y', 'failed'),
    result('z', 'completed'),
    result('w', '', 'skipped'),
  ];
  expect(differencesIn(results).map(({ aspect, values }) => [aspect, values.map(({ lanes }) => lanes)])).toEqual([
    ['state', [['x', 'z'], ['y']]],
  ]);
});

test('any text is safe in a JUnit report', () => {
  const xml = junitXml('"', [{ name: 's', cases: [{ name: '<a>\0', verdict: { kind: 'failure', message: '&\n' } }] }]);
  expect(xml).toContain('<testsuites name="&#34;" tests="1" failures="1" errors="0"');
  expect(xml).toContain('name="&#60;a&#62;\ufffd"');
  expect(xml).toContain('message="&#38;&#10;"');
});

test.each([
  ['collection', 'collection.yml'],
  ['folder', 'orders/folder.yml'],
  ['environment', 'environments/local.yml'],
  ['request', 'orders/place.yml'],
] satisfies [FileKind, string][])('the shipped %s schema is current', async (kind: FileKind, path) => {
  const schema = fileJsonSchema(kind);
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../schemas/${kind}.schema.json`);
  const validator = new Validator(schema);
  const file = parse(readFileSync(`${import.meta.dirname}/../fixtures/collections/format-1/${path}`, 'utf8'));
  expect(validator.validate(file).errors).toEqual([]);
  expect(validator.validate({ ...file, variables: 3 }).valid).toBe(false);
});
