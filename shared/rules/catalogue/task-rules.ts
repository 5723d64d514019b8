import { active, passive, type Rules } from './rule';

export const TASK_RULES = {
  'send/result-shape': passive('error', 'both', '§3.1.1; 0.3§7.1', {
    title: 'Reply is not a Task or Message',
    why: 'Clients cannot find the answer, and report an empty or invalid response.',
    fix: 'Return {"task": …} or {"message": …}. In 0.3 JSON-RPC, return the object itself with its "kind".',
  }),
  'send/returned-early': passive('error', '1.0', '§3.2.2', {
    title: 'Returned before the task stopped',
    why: 'A client that asked to wait takes this reply for the outcome and does not poll.',
    fix: 'Hold the reply until the task finishes or needs input, unless returnImmediately is true.',
  }),
  'send/blocking-ignored': passive('warning', '0.3', '0.3§7.1.1', {
    title: 'Blocking send did not wait',
    why: 'A client that asked to wait may take this reply for the outcome.',
    fix: 'Hold the reply until the task finishes or needs input when blocking is true.',
  }),
  'send/did-not-return': active('error', '1.0', '§3.2.2', {
    title: 'returnImmediately ignored',
    why: "Clients that poll or use webhooks set short timeouts, and never learn the task's id.",
    fix: 'Reply as soon as the task exists, and do the work in the background.',
  }),
  'send/artifacts-missing': active('error', '1.0', '§3.2.2', {
    title: 'Finished reply lacks artifacts',
    why: 'A client that waited sees a completed task with no result.',
    fix: 'Return the task with all of its artifacts.',
  }),
  'send/terminal-task': active('error', 'both', '§3.1.1; 0.3§7.1', {
    title: 'Message to a finished task',
    why: 'Clients rely on this error to know that they must start a new task.',
    fix: 'Answer UnsupportedOperationError when the task has already finished.',
  }),
  'send/unknown-task': active('error', '1.0', '§3.4.2', {
    title: 'Wrong answer to an invented task id',
    why: 'Only the agent makes task ids. A client with a stale id would think that its task lives on.',
    fix: 'Answer TaskNotFoundError when taskId names no task.',
  }),
  'send/context-mismatch': active('error', '1.0', '§3.4.3', {
    title: 'Conflicting ids accepted',
    why: 'The message lands in another conversation than the client meant.',
    fix: 'Refuse a message whose contextId is not that of its task.',
  }),
  'send/context-replaced': passive('error', '1.0', '§3.4.1, §3.4.3', {
    title: 'Context id replaced',
    why: 'The client goes on with its own id, and the agent forgets the conversation at every turn.',
    fix: 'Keep the contextId that was sent, or refuse the request.',
  }),
  'send/unsupported-media': active('error', 'both', '§3.1.1; 0.3§8.2', {
    title: 'Wrong error for a media type',
    why: 'With the right error, a client knows that it can try another format.',
    fix: 'Answer ContentTypeNotSupportedError.',
  }),
  'send/undeclared-media-accepted': active('warning', '1.0', '§13.4', {
    title: 'Undeclared media type accepted',
    why: 'The client cannot tell whether the content was used or passed over.',
    fix: "Refuse types outside the card's input modes, or add them to the card.",
  }),
  'send/invalid-accepted': active('error', 'both', '§3.3.2; 0.3§10.2', {
    title: 'Invalid message accepted',
    why: "A client's bug goes unseen until it meets a stricter agent.",
    fix: 'Refuse a message that has no id, role or parts.',
  }),
  'task/id-reused': passive('error', 'both', '§3.4.2; 0.3§6.1', {
    title: 'Task id used twice',
    why: 'Clients mix up the events and results of the two tasks.',
    fix: 'Make a new id for each task.',
  }),
  'task/identity-changed': passive('error', 'both', '§3.1.3, §3.4; 0.3§7.3', {
    title: 'Task changed its identity',
    why: 'Clients file a task under its id and context, and lose track of it when either changes.',
    fix: 'Return the task that was asked for, with the contextId that it began with.',
  }),
  'task/left-terminal-state': passive('error', 'both', '§4.1.3; 0.3§6.1', {
    title: 'Finished task changed state',
    why: 'Clients stop listening at a terminal state, so they disagree on how the task ended.',
    fix: 'Set a terminal state once, and start a new task for further work.',
  }),
  'task/state-unspecified': passive('warning', 'both', '§4.1.3; 0.3§6.3', {
    title: 'State is unspecified',
    why: 'A client cannot tell whether to wait, answer or give up.',
    fix: 'Give every status a real state.',
  }),
  'task/stalled': passive('info', 'both', '§4.1.3; 0.3§6.3', {
    title: 'Task may be stuck',
    why: 'Clients wait for a terminal state, even when the whole answer is there. The task may also just be slow.',
    fix: 'Write the final status even when the client has disconnected, outside the scope of its request.',
  }),
  'task/output-not-artifact': passive('info', 'both', '§3.7; 0.3§6.1', {
    title: 'Result is not in an artifact',
    why: 'Many clients read only artifacts, and status messages can be lost on a reconnect.',
    fix: 'Put results in artifacts, and keep status messages for progress and questions.',
  }),
  'task/not-found-error': active('error', 'both', '§3.1.3 to §3.1.10; 0.3§8.2', {
    title: 'Wrong error for an unknown task',
    why: 'Clients cannot tell a task that is gone from a server in trouble, and keep retrying.',
    fix: 'Answer TaskNotFoundError.',
  }),
  'history/too-long': passive('error', '1.0', '§3.2.2, §3.2.4', {
    title: 'History too long',
    why: 'The client set a limit to keep replies small.',
    fix: 'Return at most historyLength messages, the latest ones.',
  }),
  'history/zero-not-omitted': passive('warning', '1.0', '§3.2.4', {
    title: 'History sent at length 0',
    why: 'An empty list reads as a task with no messages.',
    fix: 'Leave out "history" when historyLength is 0.',
  }),
  'history/inconsistent': passive('warning', 'both', '§3.2.4; 0.3§7.3.1', {
    title: 'History differs between replies',
    why: 'A client that rebuilds the conversation from history shows another one each time.',
    fix: 'Keep messages unchanged and oldest first, and cut only from the start.',
  }),
  'cancel/terminal-task': active('error', 'both', '§3.1.5; 0.3§8.2', {
    title: 'Finished task was cancelable',
    why: 'The client believes that it stopped work which had already happened.',
    fix: 'Answer TaskNotCancelableError for a task that has completed, failed or been rejected.',
  }),
  'cancel/result-shape': passive('error', 'both', '§3.1.5; 0.3§7.4', {
    title: 'Cancel did not return the Task',
    why: 'Clients read the returned state to learn whether the task stopped.',
    fix: 'Return the updated Task itself, with no wrapper.',
  }),
  'cancel/not-idempotent': active('warning', '1.0', '§3.3.1', {
    title: 'Second cancel behaves differently',
    why: 'Clients repeat a cancel when its reply is lost.',
    fix: 'Leave the task as it is, and return it or TaskNotCancelableError.',
  }),
  'list/response-field': passive('error', '1.0', '§3.1.4', {
    title: 'Page lacks a member',
    why: 'Clients need all four members to page, and look for an empty nextPageToken to stop.',
    fix: 'Always send tasks, nextPageToken, pageSize and totalSize, even when they are empty or 0.',
  }),
  'list/order': passive('error', '1.0', '§3.1.4', {
    title: 'Tasks out of order',
    why: 'Clients take the first page for the latest tasks.',
    fix: 'Sort by status timestamp, newest first.',
  }),
  'list/artifacts-present': passive('error', '1.0', '§3.1.4', {
    title: 'Artifacts listed unasked',
    why: 'Artifacts make pages large, and an empty list reads as a task that produced nothing.',
    fix: 'Leave out "artifacts" unless includeArtifacts is true.',
  }),
  'list/page-too-large': passive('error', '1.0', '§3.1.4', {
    title: 'Page too large',
    why: 'The client sized its request to what it can hold.',
    fix: 'Return at most pageSize tasks, or 50 when it is not set.',
  }),
  'list/filter-ignored': passive('error', '1.0', '§3.1.4', {
    title: 'Filter ignored',
    why: 'A client may act on every task listed, for example by cancelling them all.',
    fix: 'Apply contextId, status and statusTimestampAfter.',
  }),
  'list/cursor-broken': active('error', '1.0', '§3.1.4', {
    title: 'Paging is broken',
    why: 'Clients miss tasks, see them twice or never stop.',
    fix: 'Make each token continue just after the last task of its page, and send an empty one at the end.',
  }),
  'list/invalid-accepted': active('error', '1.0', '§3.3.2, §6.5', {
    title: 'Invalid list request accepted',
    why: 'The client gets a plausible page for a request that made no sense.',
    fix: 'Refuse a pageSize outside 1 to 100, a negative historyLength and an unknown status.',
  }),
  'artifact/duplicate-id': passive('error', 'both', '§4.1.7; 0.3§6.7', {
    title: 'Two artifacts share an id',
    why: 'Clients keep artifacts by id, so one replaces the other.',
    fix: 'Give each artifact of a task its own id, and store appended chunks as parts of one artifact.',
  }),
  'artifact/append-unknown': passive('warning', 'both', '§4.2.2; 0.3§7.2.3', {
    title: 'Append to an unknown artifact',
    why: 'Some clients start a new artifact, while others drop the chunk or fail.',
    fix: 'Send the first chunk without append, and use its artifactId for all the rest.',
  }),
  'artifact/chunk-after-last': passive('warning', 'both', '§4.2.2; 0.3§7.2.3', {
    title: 'Chunk after the last one',
    why: 'Clients may have saved or shown the artifact already, without this piece.',
    fix: 'Set lastChunk only on the final chunk.',
  }),
  'artifact/unfinished': passive('warning', 'both', '§4.2.2; 0.3§7.2.3', {
    title: 'Artifact never finished',
    why: 'A client that waits for lastChunk takes the artifact as cut short.',
    fix: 'Set lastChunk on the final chunk before the task completes.',
  }),
} satisfies Rules;
