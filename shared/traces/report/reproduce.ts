import { excerpt } from '../../format';
import { isJsonObject, parseJson, type JsonObject } from '../../json/json';
import { headerFields } from '../../masking/credential-fields';
import type { Header } from '../../protocol/wire';
import { wireToText } from '../../protocol/wire-text';
import { snippetFor } from '../../snippets/snippet-for';
import { recordedRequest, requestFrom } from '../../views/recorded-request';
import type { RecordingViews } from '../../views/recording-views';
import type { RequestGroup } from '../select-exchanges';

const LONGEST_COMMAND = 6000;

/** Only a browser sends these, and no other client needs them. */
const BROWSER_HEADER = /^(?:sec-.*|origin|referer|accept-language|priority|pragma|cache-control|dnt)$/i;

/** A shell command that makes a recorded request again, with each secret read from a variable. */
export function commandFor(views: RecordingViews, { first }: RequestGroup): { text: string; cut: boolean } | undefined {
  if (!first.call) return undefined;
  const recorded = recordedRequest(views, first.index);
  const { head, body } = recorded;
  const { binding, version, baseUrl = head.url } = first.call;
  const request = requestFrom(recorded);
  const credentials = head.headers.filter((header) => header[1].includes('***') && headerFields(header).length > 0);
  const isBearer = ([name, value]: Header): boolean => /^authorization$/i.test(name) && value.startsWith('Bearer ');
  request.headers = [
    ...(request.headers ?? []).filter(([name]) => !BROWSER_HEADER.test(name)),
    ...credentials.filter((header) => !isBearer(header)),
  ];
  // A card file stays on the sender's machine.
  if (!/^https?:/i.test(request.agent)) Object.assign(request, { agent: baseUrl, url: baseUrl });
  else if (!head.cardPointer) request.url = baseUrl;

  const cut = request.params.length > LONGEST_COMMAND;
  request.params = editedParams(request.params, cut);
  const preview = {
    endpoint: { url: baseUrl, binding, version },
    wire: request.wire ?? wireToText({ ...head, body: body.subarray(0, 0) }, 'rest'),
    credentialHeaders: credentials.filter(isBearer).map(([name]): Header => [name, 'Bearer <token>']),
  };
  if (request.wire && binding === 'grpc' && !first.call.operation) return undefined;
  const text = snippetFor(request.wire ? (binding === 'grpc' ? 'grpcurl' : 'curl') : 'a2a-lens', request, preview);
  return text.length > 2 * LONGEST_COMMAND ? undefined : { text, cut };
}

/** An agent may ignore a message id that it has seen, so the command lets a new one be made. */
function editedParams(text: string, cut: boolean): string {
  const params = parseJson(text) as { message?: JsonObject };
  if (isJsonObject(params.message)) delete params.message.messageId;
  return JSON.stringify(cut ? shortened(params) : params);
}

function shortened(value: unknown): unknown {
  if (typeof value === 'string') return value.length > 1000 ? excerpt(value, 40) : value;
  if (Array.isArray(value)) return value.map(shortened);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, shortened(member)]));
}
