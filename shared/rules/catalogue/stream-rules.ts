import { active, passive, type Rules } from './rule';

export const STREAM_RULES = {
  'stream/content-type': passive('error', 'both', '§9.4.2, §11.7; 0.3§3.3', {
    title: 'Not an event stream',
    why: 'SSE clients refuse any other media type, and proxies may hold the body back until it ends.',
    fix: 'Answer 200 with Content-Type: text/event-stream.',
  }),
  'stream/bad-event': passive('error', 'both', '§3.2.3; 0.3§7.2.1', {
    title: 'Malformed event',
    why: 'Most clients end the stream at the first event that they cannot read, and lose all that follows.',
    fix: 'Send one whole JSON object per event, holding one task, message or update, and end it with a blank line.',
  }),
  'stream/first-event': passive('error', '1.0', '§3.1.2', {
    title: 'Stream does not open with a Task',
    why: 'A client that does not hold the task yet has nothing to apply the updates to, and a strict one raises an error.',
    fix: 'Send the Task first, or else a single Message. When a message continues a task, send that Task again.',
    lower:
      'A warning when the stream continues a task: the text makes no exception for that, but the client already holds the Task.',
  }),
  'stream/event-after-message': passive('error', '1.0', '§3.1.2', {
    title: 'Stream goes on after a Message',
    why: 'An opening Message is the whole answer, so clients stop reading there.',
    fix: 'Close the stream after the Message. To send more, open with a Task.',
  }),
  'stream/message-in-task-stream': passive('error', 'both', '§3.1.2; 0.3§7.2.1', {
    title: "Message inside a task's stream",
    why: 'SDK clients fail on it or take it for the end, and the answer is lost.',
    fix: "Put the text in a status update's message, or in an artifact.",
    lower: 'A warning in 0.3, which allows a Message in a stream without saying where.',
  }),
  'stream/repeated-task': passive('warning', '1.0', '§3.1.2, §11.7', {
    title: 'Task sent again',
    why: 'Some clients reject a second Task, and others let it replace what they have gathered.',
    fix: 'Send the Task once, then only status and artifact updates.',
  }),
  'stream/event-after-terminal': passive('error', 'both', '§3.1.2; 0.3§6.1', {
    title: 'Event after the task finished',
    why: 'Clients stop at a terminal state and never see this event.',
    fix: 'Send all artifacts first and the terminal status last.',
    lower: 'A warning in 0.3 until an event is marked final, since only that ends its streams.',
  }),
  'stream/not-closed': passive('error', '1.0', '§3.1.2, §3.1.6', {
    title: 'Stream left open',
    why: 'Clients that read to the end hang until their timeout.',
    fix: 'End the response after the terminal status.',
  }),
  'stream/closed-early': passive('warning', 'both', '§11.7; 0.3§7.2.2', {
    title: 'Stream closed too early',
    why: 'The client is left with part of an answer, and may take it for all of it.',
    fix: "Send a terminal or interrupted status before closing. If the agent does, look for a proxy's idle timeout.",
  }),
  'stream/foreign-ids': passive('error', 'both', '§4.2; 0.3§7.2.2', {
    title: 'Event for another task',
    why: 'Clients reject the event, or apply it to the wrong task.',
    fix: "Use the task's own id and contextId in each of its events.",
  }),
  'stream/out-of-order': passive('warning', '1.0', '§3.5.2', {
    title: 'Timestamps run backwards',
    why: 'If the events were reordered, clients end up showing an older state. It may also be two clocks.',
    fix: 'Send events in the order that they were made, stamped by one clock.',
  }),
  'stream/buffered': passive('warning', 'both', '§3.1.2, §3.5.2; 0.3§3.3', {
    title: 'Stream seems to be buffered',
    why: 'The user sees nothing until the end, and clients with an idle timeout give up on a task that is working.',
    fix: 'Flush after each event, and turn off buffering and compression for it in any proxy (X-Accel-Buffering: no for nginx).',
  }),
  'stream/final-missing': passive('warning', '0.3', '0.3§7.2.2', {
    title: 'No final event',
    why: '0.3 clients look for "final" to tell a finished exchange from a dropped connection.',
    fix: 'Set "final": true on the last status update.',
  }),
  'stream/event-after-final': passive('error', '0.3', '0.3§7.2.2', {
    title: 'Event after the final one',
    why: 'Clients stop reading at "final": true.',
    fix: 'Set "final" only on the last event.',
  }),
  'stream/subscribers-diverge': active('error', '1.0', '§3.5.2', {
    title: 'Subscribers see different events',
    why: 'Two clients of one task end up with different results.',
    fix: 'Copy each event to every open stream, in the same order.',
  }),
  'stream/close-affects-others': active('error', '1.0', '§3.5.2', {
    title: 'One hang-up disturbs the task',
    why: 'A closed tab or a network fault then ends work that others are waiting for.',
    fix: 'Run the task apart from the request that started it.',
  }),
  'subscribe/first-event': passive('error', '1.0', '§3.1.6', {
    title: 'Subscription lacks the Task',
    why: 'The client misses whatever happened before it subscribed.',
    fix: 'Open every subscription with the Task as it stands.',
  }),
  'subscribe/terminal-task': active('error', '1.0', '§3.1.6', {
    title: 'Subscribing to a finished task',
    why: 'Clients rely on this error to know that they should fetch the task instead.',
    fix: 'Answer UnsupportedOperationError.',
  }),
  'subscribe/live-task-refused': active('error', '1.0', '§3.1.6', {
    title: 'Cannot subscribe to a live task',
    why: 'A client that lost its stream has no way back in.',
    fix: 'Accept a subscription to any task that has not finished, also while it waits for input.',
  }),
} satisfies Rules;
