import { TaskState } from '@a2a-js/sdk';
import { isSignedIn } from './demo-auth';
import { misbehave } from './misbehave';
import { sendFiles, sendPanorama } from './send-files';
import { IMPERIAL_UNITS, planMarkdown, TRAIL_NAME, WAYPOINTS } from './trail';
import type { Turn } from './turn';

export interface Skill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  /** A message that is this sentence runs the skill. */
  example: string;
  /** So does the first word of this, alone or with an argument. */
  command: string;
  /** What an argument looks like. Without this the skill takes none. */
  argument?: RegExp;
  /** Listed only on the extended card. */
  extendedOnly?: boolean;
  /** Answers with a message, without a task. */
  direct?: boolean;
  run(turn: Turn, argument: string | undefined, baseUrl: string): void | Promise<void>;
}

const NUMBER = /^\d[\d,_]*$/;

export const SKILLS: Skill[] = [
  {
    id: 'plan',
    name: 'Plan a hike',
    description: 'Streams a Markdown answer in chunks, with a table and code.',
    tags: ['streaming', 'markdown'],
    example: 'Plan a day hike for Saturday',
    command: 'stream',
    run: streamPlan,
  },
  {
    id: 'book',
    name: 'Book the hut',
    description: 'Asks a question, and finishes the task with your next message.',
    tags: ['input-required'],
    example: 'Book a bunk at Larch Hut',
    command: 'ask',
    run: (turn) => turn.status('INPUT_REQUIRED', 'Which night would you like to stay, and how many are you?'),
  },
  {
    id: 'files',
    name: 'Pack the trip files',
    description: 'Returns a file of every kind: tables, images, audio, video, a PDF and more.',
    tags: ['files', 'previews'],
    example: 'Send me the trip files',
    command: 'files',
    argument: /^[\w.-]+$/,
    run: sendFiles,
  },
  {
    id: 'misbehave',
    name: 'Misbehave',
    description: 'Breaks several rules of the protocol on purpose, to show what findings look like.',
    tags: ['findings'],
    example: 'Break the rules',
    command: 'misbehave',
    run: misbehave,
  },
  {
    id: 'watch',
    name: 'Watch the weather',
    description: 'Works for a minute, or the seconds you give: long enough to cancel, subscribe to or poll.',
    tags: ['long-running', 'cancel'],
    example: 'Watch the weather on the ridge',
    command: 'slow 20',
    argument: NUMBER,
    run: watchWeather,
  },
  {
    id: 'logbook',
    name: 'Open your logbook',
    description: 'Waits for you to sign in. Any bearer token will do.',
    tags: ['auth-required'],
    example: 'Show my logbook',
    command: 'auth',
    run: openLogbook,
  },
  {
    id: 'bus',
    name: 'Look up the bus',
    description: 'Starts work, then fails and says why.',
    tags: ['failure'],
    example: 'When is the last bus?',
    command: 'fail',
    async run(turn) {
      turn.status('WORKING', 'Asking the timetable service.');
      await turn.pause(200);
      turn.status('FAILED', 'The timetable service did not answer. Try again later.');
    },
  },
  {
    id: 'tip',
    name: 'Give a quick tip',
    description: 'Replies with a direct message, without a task.',
    tags: ['message'],
    example: 'Give me a quick tip',
    command: 'tip',
    direct: true,
    run: (turn) => turn.reply('Start early: the ridge is calm until noon, and the hut runs out of soup by one.'),
  },
  {
    id: 'steps',
    name: 'Count steps',
    description: 'Streams as many chunks as you ask for, up to a million, at full speed.',
    tags: ['streaming', 'load'],
    example: 'Count my steps',
    command: 'chunks 10000',
    argument: NUMBER,
    run: countSteps,
  },
  {
    id: 'guidebook',
    name: 'Write a guidebook',
    description: 'Streams as many kilobytes of Markdown as you ask for.',
    tags: ['streaming', 'markdown', 'load'],
    example: 'Write a guidebook',
    command: 'markdown 200',
    argument: NUMBER,
    run: writeGuidebook,
  },
  {
    id: 'panorama',
    name: 'Paint the view',
    description: 'Streams a PNG in chunks, as many pixels wide as you ask for.',
    tags: ['streaming', 'files'],
    example: 'Paint the view from the summit',
    command: 'image 1600',
    argument: NUMBER,
    run: paintView,
  },
  {
    id: 'shortcut',
    name: 'Ask for the members’ shortcut',
    description: 'Rejects the task. Only the extended card lists this skill.',
    tags: ['rejection'],
    example: 'Take me across the glacier',
    command: 'reject',
    extendedOnly: true,
    run: (turn) => turn.status('REJECTED', 'I do not plan glacier crossings. Please hire a mountain guide.'),
  },
];

/** Only a whole message matches, so that ordinary text is always echoed. */
export function matchSkill(text: string): { skill: Skill; argument?: string } | undefined {
  const said = normalise(text);
  const [word, argument, ...more] = said.split(/\s+/, 3);
  for (const skill of SKILLS) {
    if (said === normalise(skill.example)) return { skill };
    if (word !== skill.command.split(' ')[0] || more.length > 0) continue;
    if (argument === undefined || skill.argument?.test(argument)) return { skill, argument };
  }
  return undefined;
}

export async function answer(turn: Turn, baseUrl: string): Promise<void> {
  const { task } = turn.request;
  const match = task ? undefined : matchSkill(turn.text);
  if (!match?.skill.direct) turn.open();
  if (match) await match.skill.run(turn, match.argument, baseUrl);
  else if (task?.status?.state === TaskState.TASK_STATE_AUTH_REQUIRED) openLogbook(turn);
  else if (task) confirmBooking(turn);
  else echo(turn);
}

function echo(turn: Turn): void {
  turn.status('WORKING');
  turn.artifact({ artifactId: 'echo', name: 'Echo', parts: turn.request.userMessage.parts });
  turn.status('COMPLETED');
}

function normalise(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[.!?]$/, '');
}

function amount(argument: string | undefined, usual: number, most: number, unit: string): number {
  const value = argument === undefined ? usual : Number(argument.replace(/[,_]/g, ''));
  if (value < 1 || value > most) throw new Error(`Ask for 1 to ${most.toLocaleString('en-US')} ${unit}.`);
  return value;
}

async function streamPlan(turn: Turn): Promise<void> {
  turn.status('WORKING', 'Checking the forecast and the state of the paths.');
  await turn.pause(250);
  const imperial = turn.request.context.activatedExtensions?.includes(IMPERIAL_UNITS);
  const pieces = planMarkdown(imperial).match(/(\S+\s*){1,5}/g)!;
  const partAt = (index: number): { text: string; mediaType: string } => ({
    text: pieces[index]!,
    mediaType: 'text/markdown',
  });
  await turn.chunks({ artifactId: 'plan', name: 'Hike plan' }, pieces.length, partAt, 25);
  turn.status('COMPLETED');
}

function confirmBooking(turn: Turn): void {
  turn.artifact({
    artifactId: 'booking',
    name: 'Booking',
    parts: [
      { text: `Booked at Larch Hut: ${turn.text}` },
      {
        data: { hut: 'Larch Hut', request: turn.text, reference: 'LH-2041', paid: false },
        mediaType: 'application/json',
      },
    ],
  });
  turn.status('COMPLETED');
}

function openLogbook(turn: Turn): void {
  if (!isSignedIn(turn.request.context)) {
    turn.status('AUTH_REQUIRED', 'Your logbook is private. Sign in with any bearer token, then send any message.');
    return;
  }
  const hikes = [
    { trail: TRAIL_NAME, date: '2026-06-13', hours: 7.5 },
    { trail: 'Miller’s Ford and back', date: '2026-07-04', hours: 1.5 },
  ];
  turn.artifact({
    artifactId: 'logbook',
    name: 'Logbook',
    parts: [{ data: { hikes }, mediaType: 'application/json' }],
  });
  turn.status('COMPLETED');
}

async function watchWeather(turn: Turn, argument: string | undefined): Promise<void> {
  const seconds = amount(argument, 60, 3600, 'seconds');
  for (let second = 0; second < seconds; second++) {
    const stop = WAYPOINTS[second % WAYPOINTS.length]!;
    const reading = `${Math.round(24 - stop.metres / 150)} °C, wind ${Math.round(stop.metres / 90) + (second % 5)} km/h`;
    turn.status('WORKING', `Reading ${second + 1} of ${seconds}, from the station at ${stop.name}: ${reading}.`);
    await turn.pause(1000);
  }
  turn.artifact({
    artifactId: 'forecast',
    name: 'Forecast',
    parts: [{ text: 'Dry until two, then storms on the ridge.' }],
  });
  turn.status('COMPLETED');
}

async function countSteps(turn: Turn, argument: string | undefined): Promise<void> {
  const count = amount(argument, 1000, 1_000_000, 'chunks');
  turn.status('WORKING');
  await turn.chunks({ artifactId: 'steps', name: 'Steps' }, count, (index) => ({ text: `step ${index + 1}\n` }));
  turn.status('COMPLETED');
}

async function writeGuidebook(turn: Turn, argument: string | undefined): Promise<void> {
  const page = `${planMarkdown()}\n`;
  const count = Math.ceil((amount(argument, 50, 100_000, 'kilobytes') * 1024) / page.length);
  turn.status('WORKING');
  await turn.chunks({ artifactId: 'guidebook', name: 'Guidebook' }, count, (index) => ({
    text: page.replace(TRAIL_NAME, `Day ${index + 1}: ${TRAIL_NAME}`),
    mediaType: 'text/markdown',
  }));
  turn.status('COMPLETED');
}

async function paintView(turn: Turn, argument: string | undefined): Promise<void> {
  const width = amount(argument, 1200, 4000, 'pixels');
  turn.status('WORKING');
  await sendPanorama(turn, width, 40);
  turn.status('COMPLETED');
}
