import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { unreadableFile } from '../../electron/system/file-errors';
import { isJsonObject, parseJson, type Json } from '../../shared/json/json';
import type { Part, SendMessageRequest } from '../../shared/protocol/model';
import { messageOf, UserError } from '../../shared/user-error';
import type { CallOptions, PushOptions } from './call-options';
import { makeCall } from './make-call';

export interface SendOptions extends CallOptions, PushOptions {
  mode?: 'stream' | 'wait' | 'poll' | 'push';
  file?: string[];
  data?: string[];
  task?: string;
  context?: string;
  messageId?: string;
  reference?: string[];
  accept?: string[];
  historyLength?: number;
  metadata?: string;
}

export async function send(agent: string, text: string | undefined, options: SendOptions): Promise<void> {
  const params = JSON.stringify(await paramsOf(text, options));
  const { mode = 'stream', pushVia } = options;
  const operation = mode === 'stream' ? 'SendStreamingMessage' : 'SendMessage';
  const follow = mode === 'poll' || mode === 'push' ? mode : undefined;
  await makeCall(agent, { operation, params, follow, pushVia, streamIfOffered: !options.mode }, options);
}

async function paramsOf(text: string | undefined, options: SendOptions): Promise<SendMessageRequest> {
  const { file = [], data = [], accept, historyLength } = options;
  const parts: Part[] = [
    ...(text === undefined ? [] : [{ text }]),
    ...(await Promise.all(file.map(filePart))),
    ...data.map((json) => ({ data: parseOption('--data', json) })),
  ];
  if (parts.length === 0) throw new UserError('There is nothing to send. Give a text, --file or --data.', 'usage');
  const metadata = options.metadata === undefined ? undefined : parseOption('--metadata', options.metadata);
  if (metadata !== undefined && !isJsonObject(metadata))
    throw new UserError('--metadata must be a JSON object.', 'usage');
  const { messageId, task: taskId, context: contextId, reference: referenceTaskIds } = options;
  return {
    message: { messageId, taskId, contextId, parts, referenceTaskIds, metadata },
    configuration: accept || historyLength !== undefined ? { acceptedOutputModes: accept, historyLength } : undefined,
  };
}

async function filePart(path: string): Promise<Part> {
  const [{ default: mime }, raw] = await Promise.all([
    import('mime'),
    readFile(path, 'base64').catch((error: unknown) => {
      throw unreadableFile(path, error);
    }),
  ]);
  return { raw, filename: basename(path), mediaType: mime.getType(path) ?? 'application/octet-stream' };
}

function parseOption(name: string, text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    throw new UserError(`${name} is not valid JSON: ${messageOf(error)}.`, 'usage');
  }
}
