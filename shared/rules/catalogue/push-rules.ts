import { active, passive, type Rules } from './rule';

export const PUSH_RULES = {
  'push/create-result': passive('error', 'both', '§3.1.7; 0.3§7.5', {
    title: 'New config is incomplete',
    why: "The client needs the config's id to fetch or delete it.",
    fix: 'Return the stored config, with its id and url.',
  }),
  'push/config-lost': active('error', '1.0', '§3.1.7 to §3.1.9', {
    title: 'Config not kept',
    why: 'The client cannot check or remove the webhook that it registered.',
    fix: 'Keep each config until its task ends or it is deleted.',
  }),
  'push/missing-config-error': active('error', '1.0', '§3.1.8', {
    title: 'Wrong error for an unknown config',
    why: 'Clients cannot tell a missing config from a server in trouble.',
    fix: 'Answer TaskNotFoundError.',
  }),
  'push/delete-ineffective': active('error', '1.0', '§3.1.10', {
    title: 'Deleted config still in use',
    why: 'Task data keeps going to an address that the client withdrew.',
    fix: 'Remove the config from the store that the sender reads.',
  }),
  'push/delete-not-idempotent': active('warning', '1.0', '§3.1.10', {
    title: 'Second delete fails',
    why: 'Clients repeat a delete when its reply is lost.',
    fix: 'Succeed when the config is already gone.',
  }),
  'push/not-delivered': passive('warning', '1.0', '§4.3.3', {
    title: 'No notification arrived',
    why: 'A client that relies on its webhook waits for ever.',
    fix: 'Connect a sender to the config store, and check that the agent can reach the URL.',
  }),
  'push/payload-shape': passive('error', '1.0', '§4.3.3', {
    title: 'Malformed notification',
    why: 'Receivers parse the body as a stream event and reject anything else.',
    fix: 'POST one object with exactly one of task, message, statusUpdate and artifactUpdate.',
  }),
  'push/payload-shape-legacy': passive('warning', '0.3', '0.3§9.5', {
    title: 'Notification is not a 0.3 Task',
    why: '0.3 receivers expect the whole task in the JSON-RPC form.',
    fix: 'POST the Task, with "kind": "task", to webhooks that were registered over 0.3.',
  }),
  'push/content-type': passive('warning', 'both', '§4.3.3; 0.3§9.5', {
    title: "Notification's Content-Type",
    why: 'Web frameworks answer 415, or leave the body unparsed, when it is not labelled as JSON.',
    fix: 'Send Content-Type: application/a2a+json, or application/json in 0.3.',
  }),
  'push/auth-missing': passive('error', '1.0', '§4.3.3, §13.2', {
    title: 'Notification lacks its credentials',
    why: 'The receiver cannot tell the agent from a forger, and must refuse the delivery.',
    fix: "Send the config's scheme and credentials in the Authorization header.",
  }),
  'push/auth-missing-legacy': passive('warning', '0.3', '0.3§6.9, 0.3§10.2', {
    title: 'Notification lacks its credentials',
    why: 'A webhook that relies on Authorization refuses the notification.',
    fix: "Send an Authorization header in one of the config's schemes, beside the token.",
  }),
  'push/token-missing': passive('warning', '0.3', '0.3§9.5', {
    title: 'Notification lacks its token',
    why: 'The receiver checks the token to know that the delivery is meant for it.',
    fix: "Send the config's token in X-A2A-Notification-Token.",
  }),
  'push/no-retry': active('warning', '1.0', '§13.2', {
    title: 'Failed delivery not retried',
    why: 'A receiver that is down for a moment misses the outcome of the task.',
    fix: 'Retry after a 5xx, waiting longer each time.',
  }),
  'push/timeout': active('warning', '1.0', '§13.2', {
    title: 'Delivery never times out',
    why: "One stalled receiver can hold up the task or use up the agent's connections.",
    fix: 'Give up on a delivery after 10 to 30 seconds.',
  }),
  'push/private-url-accepted': passive('warning', 'both', '§13.2; 0.3§10.2', {
    title: 'Private webhook address accepted',
    why: 'Any client could make the agent send requests into its own network.',
    fix: 'Refuse webhook URLs that lead to loopback, private or link-local addresses.',
  }),
} satisfies Rules;
