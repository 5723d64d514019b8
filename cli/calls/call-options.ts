import { Option, type Command } from 'commander';
import type { CallRequest } from '../../shared/api/calls';
import { addAuthOptions, type AuthOptions } from '../auth-options';
import { addMuteOption, type MuteOptions } from '../mute-option';
import { addEndpointOptions, addRequestOptions, collect, parsePort, parseWhole } from '../options';
import type { EndpointOptions, RequestOptions } from '../options';

export interface CallOptions extends RequestOptions, EndpointOptions, AuthOptions, MuteOptions {
  extension?: string[];
  disconnectAfter?: number;
  restMediaType?: CallRequest['restMediaType'];
  base64FileBytes?: boolean;
  trace?: string;
}

export interface PushOptions {
  pushVia?: CallRequest['pushVia'];
  pushPort?: number;
  pushUrl?: string;
  pushExpose?: boolean;
}

/** What `send` and `call` have in common. */
export function addCallOptions(command: Command): Command {
  addRequestOptions(addEndpointOptions(command))
    .option('--extension <uri>', 'ask for an extension; those that the card requires are added', collect())
    .option('--disconnect-after <events>', 'hang up after this many events', parseWhole(1))
    .addOption(
      new Option('--rest-media-type <type>', 'for 1.0 HTTP+JSON').choices(['application/json', 'application/a2a+json']),
    )
    .option('--base64-file-bytes', 'on 0.3 REST and gRPC, send files as the Python SDK expects them')
    .option('--trace <file>', 'write the call to a .a2atrace file');
  addAuthOptions(addMuteOption(command));
  return command;
}

export function addPushOptions(command: Command): Command {
  const via = new Option('--push-via <how>', 'register the webhook in the message or by a call');
  return addReceiverOptions(command.addOption(via.choices(['inline', 'create'])));
}

export function addReceiverOptions(command: Command): Command {
  return command
    .option('--push-port <port>', "the webhook receiver's port", parsePort)
    .option('--push-url <url>', 'the address at which the agent reaches the receiver')
    .option('--push-expose', 'let the receiver listen beyond loopback');
}
