import { conclusive, expectRefusal, observe, outcomeOf } from '../answers';
import type { Answer } from '../conformance-jobs';
import { send } from '../own-tasks';
import { need, type Probe } from '../probe';
import type { Trial } from '../trial';

const UNKNOWN = 'urn:a2a-lens:check:unknown-extension:v1';
const VERSION_IN_URI = /(?<=[/:]v)\d+(?:\.\d+)*(?=\/?$)/;

function requiredUris({ check }: Trial): string[] {
  return check.agent.extensions.filter(({ required }) => required).map(({ uri }) => uri);
}

function sendWithExactly(trial: Trial, uris: string[]): Promise<Answer> {
  return send(trial, {}, { headers: [['A2A-Extensions', uris.join(',')]] });
}

export const EXTENSION_PROBES: Probe[] = [
  {
    rule: 'extension/required-not-enforced',
    title: 'A required extension is enforced',
    async run(trial) {
      need(requiredUris(trial).length > 0, 'The card requires no extension.');
      const answer = await sendWithExactly(trial, []);
      expectRefusal(trial, 'A message without the required extension', answer, 'ExtensionSupportRequiredError');
    },
  },
  {
    rule: 'extension/unknown-rejected',
    title: 'An unknown extension is ignored',
    async run(trial) {
      const answer = conclusive(await send(trial, {}, { extensions: [UNKNOWN] }));
      observe(trial, 'A message that asks for an unknown extension', answer);
      trial.judge(answer.accepted, `A message that asks for an unknown extension ${outcomeOf(answer)}.`, answer);
    },
  },
  {
    rule: 'extension/version-fallback',
    title: 'No other version of an extension is activated',
    async run(trial) {
      const extension = trial.check.agent.extensions.find(({ uri }) => VERSION_IN_URI.test(uri));
      need(extension, 'The card has no extension with a version in its URI.');
      const { uri, required } = extension;
      const others = requiredUris(trial).filter((each) => each !== uri);
      const later = uri.replace(VERSION_IN_URI, '999');
      const answer = conclusive(await sendWithExactly(trial, [...others, later]));
      const fellBack = answer.accepted && (required || answer.activatedExtensions.includes(uri));
      if (fellBack) {
        const unasked = conclusive(await sendWithExactly(trial, others));
        const anyway = unasked.accepted && (required || unasked.activatedExtensions.includes(uri));
        need(!anyway, 'The agent behaves the same when the extension is not asked for at all.');
      }
      trial.judge(!fellBack, `Asked for ${later}, the agent went ahead with ${uri}.`, answer);
    },
  },
];
