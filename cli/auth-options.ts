import type { Command } from 'commander';
import type { Core } from '../electron/engine/core';
import { collect } from './options';
import { printNote } from './output';

export interface AuthOptions {
  bearerEnv?: string;
  apiKeyEnv?: string;
  apiKeyIn?: string;
  user?: string;
  passwordEnv?: string;
  clientId?: string;
  clientSecretEnv?: string;
  scope?: string[];
  audience?: string;
  tokenUrl?: string;
  discoveryUrl?: string;
  device?: boolean;
  cert?: string;
  key?: string;
  passphraseEnv?: string;
  ca?: string;
  insecure?: boolean;
  proxy?: string;
  allowOrigin?: string[];
  allowSecret?: boolean;
}

// Secrets are named by their variable: an argument would show in the process list and the shell's history.
const OPTIONS: Record<keyof AuthOptions, [flags: string, description: string, repeatable?: boolean]> = {
  bearerEnv: ['--bearer-env <VAR>', 'send the bearer token in this variable'],
  apiKeyEnv: ['--api-key-env <VAR>', 'send the API key in this variable, where the card asks for it'],
  apiKeyIn: ['--api-key-in <place>', 'or here: header:NAME, query:NAME or cookie:NAME'],
  user: ['--user <name>', 'sign in with Basic'],
  passwordEnv: ['--password-env <VAR>', 'the password for --user'],
  clientId: ['--client-id <id>', 'get an OAuth token with client credentials'],
  clientSecretEnv: ['--client-secret-env <VAR>', "the client's secret"],
  scope: ['--scope <scope>', 'ask for this scope in place of those that the card requires (repeatable)', true],
  audience: ['--audience <api>', 'the API that the token is for'],
  tokenUrl: ['--token-url <url>', "the token endpoint, in place of the card's"],
  discoveryUrl: ['--discovery-url <url>', "the provider's metadata, in place of the card's"],
  device: ['--device', 'sign in as a user with a device code, and keep the tokens'],
  cert: ['--cert <file>', 'a client certificate, in PEM or PKCS#12'],
  key: ['--key <file>', 'its private key, if that is in a PEM file of its own'],
  passphraseEnv: ['--passphrase-env <VAR>', 'the passphrase of the key or the PKCS#12 file'],
  ca: ['--ca <file>', 'trust this certificate authority too'],
  insecure: ['--insecure', "do not check the server's certificate"],
  proxy: ['--proxy <url>', 'use this proxy, or "none", in place of HTTPS_PROXY and the setting'],
  allowOrigin: ['--allow-origin <origin>', 'let credentials go to this other origin (repeatable)', true],
  allowSecret: ['--allow-secret', 'send a message even though it holds a known secret'],
};

export const AUTH_SETTINGS = Object.keys(OPTIONS) as (keyof AuthOptions)[];

export function addAuthOptions(command: Command): Command {
  for (const [flags, description, repeatable] of Object.values(OPTIONS)) {
    const option = command.createOption(flags, description).helpGroup('Sign-in and network:');
    command.addOption(repeatable ? option.argParser(collect()) : option);
  }
  return command;
}

/** Call it once, before the first request. `agent` is what the user typed, or its address. */
export async function applyAuthOptions(
  core: Core,
  agent: string,
  options: AuthOptions,
  signal?: AbortSignal,
): Promise<void> {
  const address = core.agents.addressOf(agent);
  if (Object.keys(OPTIONS).some((name) => name in options)) {
    await (await import('./run-access')).setUpRunAccess(core, agent, options, signal);
  }
  if (options.insecure || (await core.access.profiles.read(address)).insecure) {
    printNote('warning', `Certificates are not checked for ${address}.`);
  }
}
