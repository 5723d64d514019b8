import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import type { CallPreview, CallRequest } from '../../shared/api/calls';
import { parseJson, type JsonObject } from '../../shared/json/json';
import { encodeRequest } from '../../shared/protocol/encode-request';
import { mergeHeaders, type Endpoint, type Header } from '../../shared/protocol/wire';
import { wireToText } from '../../shared/protocol/wire-text';
import type { SnippetLanguage } from '../../shared/snippets/snippet-for';
import { CLI } from './cli';
import { scratchFolder } from './core';

/** Everything that a shell, Python or JavaScript could take for syntax. */
export const AWKWARD_TEXT = `It's "5 o'clock" '''\n\t$(echo ran) \`echo ran\` \${HOME} !! \\n \\ %s\r\nPROTO\n潮 🌊 $`;

export function previewOf(endpoint: Endpoint, request: CallRequest, credentialHeaders: Header[] = []): CallPreview {
  const encoded = encodeRequest(endpoint, request.operation, parseJson(request.params) as JsonObject, { requestId: 1 });
  const wire = wireToText(
    { ...encoded, headers: mergeHeaders(encoded.headers, request.headers ?? []) },
    endpoint.binding,
  );
  const credentialParameters =
    request.auth?.type === 'apiKey' && request.auth.in === 'query' ? [request.auth.name] : [];
  return { endpoint, wire: request.wire ?? wire, credentialHeaders, credentialParameters };
}

interface Options {
  env?: Record<string, string>;
  python?: string;
  /** A folder to look for commands in. */
  bin?: string;
}

/** Runs copied text as a user would, and returns what it printed. */
export async function runSnippet(language: SnippetLanguage, text: string, options: Options = {}): Promise<string> {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'a2a-lens'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  const runners: Partial<Record<SnippetLanguage, string[]>> = {
    Python: [options.python ?? process.env.PYTHON ?? 'python3', 'copied.py'],
    TypeScript: [process.execPath, '--import', import.meta.resolve('tsx'), 'copied.mts'],
  };
  const [command, ...args] = runners[language] ?? ['sh', 'copied.sh'];
  writeFileSync(join(folder, args.at(-1)!), text);
  const PATH = [folder, options.bin ?? folder, process.env.PATH].join(delimiter);
  const env = { ...process.env, ...options.env, PATH, A2A_LENS_HOME: folder, PYTHONUTF8: '1', no_proxy: '*' };
  return (await promisify(execFile)(command!, args, { cwd: folder, env })).stdout;
}
