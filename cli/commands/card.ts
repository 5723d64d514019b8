import { Option, type Command } from 'commander';
import { VERSIONS } from '../../shared/protocol/wire';
import { addAuthOptions } from '../auth-options';
import type { CardOptions } from '../card/show-card';
import { addMuteOption } from '../mute-option';
import { addRequestOptions, AGENT_HELP, collect } from '../options';

export function define(program: Command): void {
  const command = program
    .command('card')
    .description("read an agent's card, check it and verify its signatures")
    .argument('<agent>', `${AGENT_HELP}; also a catalogue`)
    .addOption(new Option('--protocol <version>', 'ask for the card as a client of this version').choices(VERSIONS))
    .option('--refresh', 'download the card again, past every cache')
    .option('--extended', 'show the extended card, and how it differs from the public one')
    .option('--diff <agent>', 'show how this card differs from another')
    .option('--jwks <file>', 'trust these keys for this run: a JWKS, a JWK or PEM (repeatable)', collect())
    .option('--fetch-keys', "fetch the keys that a signature names on another origin than the card's")
    .option('--calls-go-to <url>', 'save a URL for calls in place of the card’s first; "origin" or "card" for all')
    .addOption(new Option('--source', 'print only the card as it was received').conflicts(['json', 'canonical']))
    .addOption(new Option('--canonical', 'print only the bytes that a signature must cover').conflicts('json'));
  addAuthOptions(addRequestOptions(addMuteOption(command))).action(async (agent: string, options: CardOptions) => {
    const { showCard } = await import('../card/show-card');
    await showCard(agent, options);
  });
}
