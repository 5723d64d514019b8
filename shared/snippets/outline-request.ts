import type { CallPreview, CallRequest } from '../api/calls';
import { headerFields, isCredentialName, urlFields } from '../masking/credential-fields';
import { SHORTEST_PATTERN } from '../masking/pattern-index';
import { readJsonBody } from '../protocol/json-body';
import { OPERATION_INFO } from '../protocol/operations';
import type { Header } from '../protocol/wire';
import type { Template } from './template';

export type HeaderTemplate = [name: string, value: Template];

/** A request with its secrets taken out, ready to be written in any language. */
export interface Outline {
  method: string;
  url: Template;
  headers: HeaderTemplate[];
  body?: Template;
  streaming: boolean;
}

interface Span {
  start: number;
  end: number;
  variable: string;
}

const SECRET_MEMBER = /"(\w{0,40}(?:token|secret|password|credentials|api_?key))"\s*:\s*"((?:[^"\\]|\\.)+)"/dgi;
const URL_MEMBER = /"ur[li]"\s*:\s*"(https?:[^"]+)"/dg;
const MEMBER_LABELS: Record<string, string> = { token: 'push token', credentials: 'push credentials' };

/** Gives each secret of one request a variable, and puts that variable wherever else the secret appears. */
export class Variables {
  private readonly values = new Map<string, string>();

  constructor({ auth }: Pick<CallRequest, 'auth'>) {
    if (auth?.type === 'bearer') this.name('token', auth.token);
    if (auth?.type === 'basic') this.values.set('A2A_PASSWORD', auth.password);
    if (auth?.type === 'apiKey') this.name(auth.name, auth.value);
    if (auth?.type === 'clientCredentials') this.name('client secret', auth.clientSecret);
  }

  /** Without a value, the variable of a secret that sign-in holds. */
  name(label: string, value?: string): string {
    const words = label
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .toUpperCase()
      .match(/[A-Z0-9]+/g) ?? ['SECRET'];
    const base = ['A2A', ...words.filter((word) => word !== 'X' && word !== 'A2A')].join('_');
    if (value === undefined) return base;
    let name = base;
    for (let count = 2; (this.values.get(name) ?? value) !== value; count++) name = `${base}_${count}`;
    this.values.set(name, value);
    return name;
  }

  header([name, value]: Header): HeaderTemplate {
    const spans = headerFields([name, value]).map(({ start, end }) => ({
      start,
      end,
      variable: this.name(headerLabel(name, value.slice(0, start)), value.slice(start, end)),
    }));
    return [name, this.template(value, spans)];
  }

  /** A header of the sign-in, whose value ends in a placeholder such as `<token>`. */
  credentialHeader([name, outline]: Header): HeaderTemplate {
    const prefix = outline.replace(/<\w+>$/, '');
    return [name, [prefix, { variable: this.name(headerLabel(name, prefix)) }]];
  }

  url(url: string): Template {
    return this.template(url, this.urlSpans(url, 0));
  }

  json(text: string): Template {
    const members = [...text.matchAll(SECRET_MEMBER)]
      .filter((match) => isCredentialName(match[1]!))
      .map(({ 1: key, 2: value, indices }) => {
        const [start, end] = indices![2]!;
        return { start, end, variable: this.name(MEMBER_LABELS[key!] ?? key!, value) };
      });
    const urls = [...text.matchAll(URL_MEMBER)].flatMap((match) => this.urlSpans(match[1]!, match.indices![1]![0]));
    return this.template(text, [...members, ...urls]);
  }

  private urlSpans(url: string, offset: number): Span[] {
    return urlFields(url).map(({ start, end }) => ({
      start: offset + start,
      end: offset + end,
      variable: this.name(/([^?&#]+)=$/.exec(url.slice(0, start))?.[1] ?? 'url password', url.slice(start, end)),
    }));
  }

  private template(text: string, fields: Span[]): Template {
    const spans = [...fields];
    for (const [variable, value] of this.values) {
      if (value.length < SHORTEST_PATTERN || /^\*+$/.test(value)) continue;
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
        spans.push({ start, end: start + value.length, variable });
      }
    }
    const template: Template = [];
    let done = 0;
    for (const { start, end, variable } of spans.toSorted((a, b) => a.start - b.start)) {
      if (start >= done) template.push(text.slice(done, start), { variable });
      done = Math.max(done, end);
    }
    return [...template, text.slice(done)];
  }
}

function headerLabel(name: string, prefix: string): string {
  if (/^cookie$/i.test(name)) return /([^;=\s]+)=$/.exec(prefix)?.[1] ?? name;
  if (!/^authorization$/i.test(name)) return name;
  return /^\s*Basic/i.test(prefix) ? 'basic credentials' : 'token';
}

export function outlineRequest(request: CallRequest, preview: CallPreview): Outline {
  const { wire, credentialHeaders, credentialParameters = [] } = preview;
  const variables = new Variables(request);
  const headers = [
    ...wire.headers.map((header) => variables.header(header)),
    ...credentialHeaders.map((header) => variables.credentialHeader(header)),
  ];
  const url = variables.url(wire.url);
  for (const [index, name] of credentialParameters.entries()) {
    const separator = index > 0 || wire.url.includes('?') ? '&' : '?';
    url.push(`${separator}${encodeURIComponent(name)}=`, { variable: variables.name(name) });
  }
  // A hand-edited request keeps its exact bytes.
  const json = request.wire ? undefined : readJsonBody(wire.body).json;
  const body = json === undefined ? wire.body : JSON.stringify(json, null, 2);
  return {
    method: wire.method,
    url,
    headers: joinNamesakes(headers),
    body: body === '' ? undefined : variables.json(body),
    streaming: OPERATION_INFO[request.operation].streaming,
  };
}

function joinNamesakes(headers: HeaderTemplate[]): HeaderTemplate[] {
  const joined = new Map<string, HeaderTemplate>();
  for (const [name, value] of headers) {
    const key = name.toLowerCase();
    const earlier = joined.get(key);
    joined.set(key, earlier ? [earlier[0], [...earlier[1], key === 'cookie' ? '; ' : ', ', ...value]] : [name, value]);
  }
  return [...joined.values()];
}
