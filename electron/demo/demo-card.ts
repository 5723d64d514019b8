import { AgentCard } from '@a2a-js/sdk';
import type { CardInterface } from './sdk-server';
import { SKILLS } from './skills';
import { IMPERIAL_UNITS } from './trail';

export function demoCard(supportedInterfaces: CardInterface[], { extended = false } = {}): AgentCard {
  const skills = SKILLS.filter((skill) => extended || !skill.extendedOnly);
  return AgentCard.fromJSON({
    name: 'Demo Trail Guide',
    description:
      'Plans day hikes in an invented valley. It runs on this computer, without a model or a key, and each skill ' +
      'shows one thing that an A2A agent can do. Any other message is echoed.',
    version: '1.0.0',
    supportedInterfaces,
    capabilities: {
      streaming: true,
      pushNotifications: true,
      extendedAgentCard: true,
      extensions: [{ uri: IMPERIAL_UNITS, description: 'Gives the hike plan in miles and feet.' }],
    },
    securitySchemes: {
      member: {
        httpAuthSecurityScheme: {
          scheme: 'Bearer',
          description: 'Only for the logbook and the extended card. Any value is accepted.',
        },
      },
    },
    defaultInputModes: ['text/plain', 'application/json', '*/*'],
    defaultOutputModes: ['text/plain', 'text/markdown', 'application/json', '*/*'],
    skills: skills.map(({ id, name, description, tags, example, command }) => ({
      id,
      name,
      description: `${description} For short: "${command}".`,
      tags,
      examples: [example],
    })),
  });
}
