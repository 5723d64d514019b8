import type { ComponentType, Ref } from 'react';
import type { CallRequest } from '../../shared/api/calls';
import type { Agent } from '../../shared/card/agent';
import type { UserError } from '../../shared/user-error';
import type { Draft } from './draft/draft';

/** One request tab, as its sections and other features see it. */
export interface Composer {
  tabId: string;
  draft: Draft;
  /** Undefined for an address that has no card, or has not been connected. */
  agent?: Agent;
  /** The recording that the tab shows. */
  recordingId?: string;
  /** In a section, the draft's params are then the answer to the agent's question. Toolbar actions never see those. */
  answering?: boolean;
  update(change: Partial<Draft> | ((draft: Draft) => Draft)): void;
}

export interface ComposerSection {
  id: string;
  title: string;
  /** Message is 10, Options 20, Headers 40, JSON 50 and Wire 60. */
  order: number;
  Component: ComponentType<Composer>;
  /** Shown beside the title when above 0. */
  count?(draft: Draft): number;
}

export interface TextFieldProps {
  value: string;
  onChange(value: string): void;
  /** The accessible name. */
  label: string;
  placeholder?: string;
  multiline?: boolean;
  className?: string;
  mono?: boolean;
  'aria-invalid'?: boolean;
  ref?: Ref<HTMLInputElement & HTMLTextAreaElement>;
}

export interface ComposerExtension {
  sections?: ComposerSection[];
  /** Shown between Send and Copy as. */
  toolbarActions?: ComponentType<Composer>[];
  /** Runs before a request is sent, previewed or copied. Throw a UserError to refuse it. */
  prepare?(request: CallRequest, draft: Draft): CallRequest | Promise<CallRequest>;
  /** Offered each refusal of a call. Resolve with the request to try again, or with undefined to show the error. */
  recover?(error: UserError, request: CallRequest): Promise<CallRequest | undefined>;
  /** Whether the tab shows the unsaved mark. */
  isUnsaved?(draft: Draft): boolean;
  /** Replaces the title that the message would give the tab. */
  titleOf?(draft: Draft): string | undefined;
  /** Shown below the request's own headers. */
  HeaderNote?: ComponentType<Composer>;
  /** Shown in the notice that nothing was sent, to offer the next step. `code` is that of the UserError. */
  RefusalAction?: ComponentType<Composer & { code?: string }>;
  /** Replaces every text field of the composer, to highlight and complete variables. It may call `useComposer`. */
  TextField?: ComponentType<TextFieldProps>;
}

export const composerExtensions: ComposerExtension[] = [];

/** Call it at the top level of a `feature.tsx`. */
export function extendComposer(extension: ComposerExtension): void {
  composerExtensions.push(extension);
}
