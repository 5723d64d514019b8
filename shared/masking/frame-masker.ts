import { concatBytes } from '../bytes';
import { essenceOf, headerValue, type Header } from '../protocol/wire';
import type { Frame } from '../recording/frame';
import { BodyMasker } from './body-masker';
import { binaryOf } from './binary-of';
import { formFields, headerFields, maskFields, secretsInHeader, urlFields, type IsSecret } from './credential-fields';
import { FIELD_LIMIT, pushSecrets } from './json-fields';
import type { MaskKind, MaskReport, SecretField } from './mask-report';
import { fieldsAt, grpcPathsOf, streamedTexts, type GrpcPaths } from './protobuf-fields';
import type { SecretSet } from './secret-set';

export interface FrameMasker {
  /** The frames that are ready, masked. Those of one exchange keep their order; the input is never changed. */
  mask(frames: readonly Frame[]): Frame[];
  /** The frames that were still held back. */
  flush(): Frame[];
  report(): MaskReport;
}

type RequestFrame = Extract<Frame, { kind: 'request' }>;
type FindFields = (body: Uint8Array) => SecretField[];

interface Exchange {
  body: BodyMasker;
  grpc?: GrpcPaths;
  /** For a reply that is a push config or a form, whose fields are found in the whole body. */
  whole?: { find: FindFields; frames: Frame[]; length: number };
}

const WHOLE_BODY_LIMIT = 16 * 2 ** 20;
const PUSH_METHOD = /"method"\s*:\s*"[^"]{0,40}PushNotification/i;

const findPushSecrets: FindFields = (body) => pushSecrets(body, 0).fields;
const findFormFields: FindFields = (body) => formFields(binaryOf(body));

function isForm(headers: Header[]): boolean {
  return essenceOf(headerValue(headers, 'content-type')) === 'application/x-www-form-urlencoded';
}

function concernsPushConfigs({ meta, bytes }: RequestFrame): boolean {
  if (/PushNotificationConfig/i.test(`${meta.operation} ${meta.url}`)) return true;
  return bytes.length <= FIELD_LIMIT && PUSH_METHOD.test(binaryOf(bytes));
}

/** Masks the frames of one recording. Values that it meets in credential fields are added to `secrets`. */
export function createFrameMasker(secrets: SecretSet): FrameMasker {
  const exchanges = new Map<number, Exchange>();
  const report: MaskReport = {};
  const count = (kind: MaskKind): void => void (report[kind] = (report[kind] ?? 0) + 1);

  function maskText(text: string, fields: SecretField[] = []): string {
    for (const { kind } of fields) count(kind);
    const own = maskFields(text, fields);
    const masked = secrets.maskText(own);
    if (masked !== own) count('echo');
    return masked;
  }

  function maskHeaders(headers: Header[], isSecret?: IsSecret): Header[] {
    return headers.map((header) => [header[0], maskText(header[1], headerFields(header, isSecret))]);
  }

  function learnFrom(frame: Frame): void {
    if (!frame.meta || !('headers' in frame.meta)) return;
    for (const value of frame.meta.headers.flatMap(secretsInHeader)) secrets.learn(value);
    if (frame.kind === 'request') for (const { value } of urlFields(frame.meta.url)) secrets.learn(value);
  }

  function maskMeta(frame: Frame): Frame {
    if (frame.kind === 'error') return { ...frame, meta: { ...frame.meta, message: maskText(frame.meta.message) } };
    if (frame.kind === 'head' || frame.kind === 'trailers') {
      return { ...frame, meta: { ...frame.meta, headers: maskHeaders(frame.meta.headers) } } as Frame;
    }
    if (frame.kind !== 'request') return frame;
    const { url, headers, retry, tenant } = frame.meta;
    const isSecret: IsSecret = (value) => secrets.has(value);
    const meta = {
      ...frame.meta,
      url: maskText(url, urlFields(url, isSecret)),
      headers: maskHeaders(headers, isSecret),
    };
    if (retry) meta.retry = maskText(retry, urlFields(retry));
    if (tenant) meta.tenant = maskText(tenant);
    return { ...frame, meta };
  }

  function maskAlone(frame: Frame, fields: SecretField[], released: Frame[]): void {
    const masked = [frame];
    if (frame.bytes.length > 0) new BodyMasker(secrets, count).push(frame, { continues: false, fields }, masked);
    released.push(maskMeta(masked.at(-1)!));
  }

  function begin(frame: RequestFrame, released: Frame[]): void {
    const { meta, bytes } = frame;
    const exchange = exchangeOf(frame.exchange);
    exchange.grpc = grpcPathsOf(meta.url);
    let fields: SecretField[] = [];
    if (exchange.grpc) fields = fieldsAt(bytes, exchange.grpc.request, 'push');
    else if (concernsPushConfigs(frame)) {
      fields = findPushSecrets(bytes);
      exchange.whole = { find: findPushSecrets, frames: [], length: 0 };
    }
    // curl labels any body as a form unless told otherwise.
    else if (isForm(meta.headers) && bytes.length <= WHOLE_BODY_LIMIT && bytes[0] !== 0x7b)
      fields = findFormFields(bytes);
    maskAlone(frame, fields, released);
  }

  function exchangeOf(number: number): Exchange {
    let exchange = exchanges.get(number);
    if (!exchange) exchanges.set(number, (exchange = { body: new BodyMasker(secrets, count, true) }));
    return exchange;
  }

  function releaseWhole(exchange: Exchange, released: Frame[]): void {
    const { find, frames } = exchange.whole!;
    exchange.whole = undefined;
    if (frames.length === 0) return;
    const bytes = concatBytes(frames.map((frame) => frame.bytes));
    const masked: Frame[] = [];
    new BodyMasker(secrets, count).push({ ...frames[0]!, bytes }, { continues: false, fields: find(bytes) }, masked);
    let at = 0;
    for (const frame of frames)
      released.push({ ...frame, bytes: masked[0]!.bytes.slice(at, (at += frame.bytes.length)) });
  }

  function end(number: number, released: Frame[]): void {
    const exchange = exchanges.get(number);
    if (exchange?.whole) releaseWhole(exchange, released);
    exchange?.body.end(released);
    exchanges.delete(number);
  }

  function take(frame: Frame, released: Frame[]): void {
    if (frame.kind === 'request') return begin(frame, released);
    const exchange = exchangeOf(frame.exchange);
    const { body, grpc, whole } = exchange;
    if (frame.kind === 'message') {
      const fields = grpc && fieldsAt(frame.bytes, grpc.response, 'push');
      const texts = grpc?.artifactText && !secrets.isEmpty ? streamedTexts(frame.bytes, grpc.artifactText) : [];
      body.push(frame, { continues: false, fields, texts }, released);
    } else if (frame.kind === 'chunk' && whole) {
      whole.frames.push(frame);
      whole.length += frame.bytes.length;
      if (whole.length > WHOLE_BODY_LIMIT) releaseWhole(exchange, released);
    } else if (frame.kind === 'chunk') body.push(frame, { continues: true }, released);
    else {
      if (frame.kind !== 'head') end(frame.exchange, released);
      else if (isForm(frame.meta.headers)) exchange.whole = { find: findFormFields, frames: [], length: 0 };
      maskAlone(frame, [], released);
    }
  }

  return {
    mask(frames) {
      const released: Frame[] = [];
      for (const frame of frames) learnFrom(frame);
      for (const frame of frames) take(frame, released);
      return released;
    },
    flush() {
      const released: Frame[] = [];
      for (const number of exchanges.keys()) end(number, released);
      return released;
    },
    report: () => ({ ...report }),
  };
}
