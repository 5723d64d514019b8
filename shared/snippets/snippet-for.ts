import type { CallPreview, CallRequest } from '../api/calls';
import { BINDING_LABELS, BINDINGS, type Binding } from '../protocol/wire';
import { UserError } from '../user-error';
import { pythonSnippet } from './python-snippet';
import { curlSnippet, grpcurlSnippet, lensSnippet } from './shell-snippets';
import { typescriptSnippet } from './typescript-snippet';

export const SNIPPET_LANGUAGES = ['curl', 'grpcurl', 'a2a-lens', 'Python', 'TypeScript'] as const;
export type SnippetLanguage = (typeof SNIPPET_LANGUAGES)[number];

interface Writer {
  bindings: readonly Binding[];
  write(request: CallRequest, preview: CallPreview): string;
}

const WRITERS: Record<SnippetLanguage, Writer> = {
  curl: { bindings: ['jsonrpc', 'rest'], write: curlSnippet },
  grpcurl: { bindings: ['grpc'], write: grpcurlSnippet },
  'a2a-lens': { bindings: BINDINGS, write: lensSnippet },
  Python: { bindings: BINDINGS, write: pythonSnippet },
  TypeScript: { bindings: ['jsonrpc', 'rest'], write: typescriptSnippet },
};

export function snippetLanguagesFor(binding: Binding): SnippetLanguage[] {
  return SNIPPET_LANGUAGES.filter((language) => WRITERS[language].bindings.includes(binding));
}

/** Text that makes the same request when it is run, with each secret read from an environment variable. */
export function snippetFor(language: SnippetLanguage, request: CallRequest, preview: CallPreview): string {
  const { binding } = preview.endpoint;
  if (WRITERS[language].bindings.includes(binding)) return WRITERS[language].write(request, preview);
  const others = snippetLanguagesFor(binding).join(', ');
  throw new UserError(`A ${BINDING_LABELS[binding]} request cannot be copied as ${language}. Choose from ${others}.`);
}
