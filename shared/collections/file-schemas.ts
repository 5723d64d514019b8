import { z } from 'zod';
import { ExactNumber, isJsonObject, type Json, type JsonObject } from '../json/json';
import { STATES } from '../protocol/states';
import { BINDINGS, OPERATIONS, VERSIONS } from '../protocol/wire';
import { withoutSpelling } from '../spelling';
import { isVariableName } from './variables';

export const FORMAT = 1;

const isScalar = (value: unknown): boolean =>
  value instanceof ExactNumber || (value !== null && value !== undefined && typeof value !== 'object');

/** Whatever YAML took it for: `1.0` and `true` are text here. */
const text = z
  .custom<string>(isScalar, 'must be text')
  .meta({ type: ['string', 'number', 'boolean'] })
  .transform(String);
const number = z.preprocess((value) => (isScalar(value) ? Number(value) : value), z.number('must be a number'));
const positive = number.refine((value) => value > 0, 'must be above 0');
const json = z.custom<Json>();
const object = z.custom<JsonObject>(isJsonObject, 'must hold “key: value” lines').meta({ type: 'object' });

function oneOrMany<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item))
    .meta({ oneOrMany: true }) as z.ZodType<z.output<Item>[]>;
}

/** One of `values`, in any letter case, with or without separators. */
function choice<const Value extends string>(
  values: readonly Value[],
  others: Record<string, Value> = {},
): z.ZodType<Value> {
  const known = new Map([
    ...values.map((value) => [withoutSpelling(value), value] as const),
    ...Object.entries(others),
  ]);
  const respell = (value: unknown): unknown =>
    (isScalar(value) && known.get(withoutSpelling(String(value)).replace(/^taskstate/, ''))) || value;
  return z.preprocess(respell, z.enum(values, `must be one of ${values.join(', ')}`));
}

const state = choice(STATES, { cancelled: 'canceled' });
const name = z.string().refine(isVariableName, 'is not a name that a variable can have');
const variables = z.record(name, json).describe('Values for {{name}}.');
const secrets = oneOrMany(name).describe('Names of variables whose values are in the keychain or the environment.');
const headers = z.record(z.string(), z.preprocess((value) => value ?? '', text) as z.ZodType<string>);

const auth = z.preprocess(
  (value) => (value === 'none' ? { type: value } : value),
  z.discriminatedUnion(
    'type',
    [
      z.object({ type: z.literal('none') }),
      z.object({ type: z.literal('bearer'), token: text }),
      z.object({ type: z.literal('basic'), username: text, password: text }),
      z.object({ type: z.literal('apiKey'), in: choice(['header', 'query', 'cookie']), name: text, value: text }),
      z.object({
        type: z.literal('clientCredentials'),
        tokenUrl: text.optional(),
        clientId: text,
        clientSecret: text,
        scopes: oneOrMany(text).optional(),
      }),
    ],
    'must be none, bearer, basic, apiKey or clientCredentials',
  ),
);

// Strict, since a misspelt check would pass without being made.
export const expectations = z
  .strictObject({
    state: state.describe('The state in which the task ends.'),
    states: oneOrMany(state).describe('Every state that the task passes through, in order.'),
    error: text.describe('The error that the call must end in, such as TaskNotFoundError.'),
    textContains: oneOrMany(text).describe("In the agent's artifacts, status message or reply."),
    textMatches: oneOrMany(text).describe('A regular expression, bare or as /pattern/flags.'),
    artifact: oneOrMany(z.strictObject({ name: text, mediaType: text }).partial()),
    values: z.record(z.string(), json).describe('The value that each JSONPath must find.'),
    dataSchema: z
      .custom<JsonObject | string>((value) => isJsonObject(value) || typeof value === 'string', 'must be a schema')
      .meta({ type: ['object', 'string'], description: 'A JSON Schema, or its file, that a data part must fit.' }),
    maxFirstEventMs: positive,
    maxDurationMs: positive,
    noErrorFindings: z.boolean('must be true or false'),
  })
  .partial();
export type Expectations = z.output<typeof expectations>;

/** What a request takes from its folders and its collection, unless it says otherwise. */
const inherited = z
  .object({
    name: text,
    description: text,
    agent: text.describe('A base URL, a card URL, or a card file in the collection.'),
    binding: choice(BINDINGS, { 'http+json': 'rest' }),
    protocol: choice(VERSIONS, { 1: '1.0' }).meta({ enum: [...VERSIONS, 1, 0.3], type: ['string', 'number'] }),
    url: text.describe('Replaces the address that the card gives.'),
    tenant: text,
    headers: headers.describe('An empty value leaves a header out.'),
    auth,
    extensions: oneOrMany(text),
    timeout: positive.describe('Seconds.'),
    variables,
    expect: expectations,
  })
  .partial();
export type Inherited = z.output<typeof inherited>;

const seq = number.optional().describe('The place among its neighbours. By default, the order of the file names.');

export const FILE_SCHEMAS = {
  collection: inherited.extend({
    format: number.optional(),
    secrets: secrets.optional(),
    mute: oneOrMany(text).optional().describe('Ids of rules whose findings are left out of runs.'),
  }),
  folder: inherited.extend({ seq }),
  environment: z.object({ variables, secrets }).partial(),
  request: inherited.extend({
    seq,
    operation: choice(OPERATIONS),
    params: object.optional().describe('In 1.0 names and shapes. A part may be “file: PATH”.'),
    follow: choice(['poll', 'push', 'none']).optional(),
    pushVia: choice(['inline', 'create']).optional(),
    disconnectAfter: positive.optional(),
    restMediaType: z.enum(['application/json', 'application/a2a+json']).optional(),
    base64FileBytes: z.boolean('must be true or false').optional(),
    wire: z.object({ method: text, url: text, headers, body: text }).optional().describe('Sent in place of params.'),
    capture: z.record(name, text).optional().describe('Variables for later requests, each set by a JSONPath.'),
  }),
};

export type FileKind = keyof typeof FILE_SCHEMAS;
export type FileOf<Kind extends FileKind> = z.output<(typeof FILE_SCHEMAS)[Kind]>;
export type RequestFile = FileOf<'request'>;

/** The JSON Schema of a kind of file, for editors. */
export function fileJsonSchema(kind: FileKind): object {
  const schema = z.toJSONSchema(FILE_SCHEMAS[kind], {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ jsonSchema: member }) {
      if (!member.oneOrMany) return;
      member.anyOf = [member.items as typeof member, { type: 'array', items: member.items }];
      for (const key of ['oneOrMany', 'type', 'items']) delete member[key];
    },
  });
  return { title: `A2A Lens ${kind} file`, ...schema };
}
