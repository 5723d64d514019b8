import { active, passive, type Rules } from './rule';

export const DATA_RULES = {
  'data/invalid-encoding': passive('error', 'both', '§10.1, §14.1.1; 0.3§3.2', {
    title: 'Unreadable body',
    why: 'The other side fails in its parser, usually with a message that hides the cause.',
    fix: "Send UTF-8 JSON with no byte-order mark, or on gRPC the method's own protobuf message.",
  }),
  'data/too-deep': passive('warning', 'both', 'A limit of A2A Lens', {
    title: 'Nested too deeply',
    why: 'Protobuf and JSON parsers limit nesting, often to 100 levels. The bytes are kept, but not read.',
    fix: 'Flatten the data, or send it as a file part.',
  }),
  'data/required-field': passive('error', 'both', '§5.7; 0.3§6', {
    title: 'Required member missing',
    why: 'Clients that validate reject the whole object, and the rest cannot tell what it belongs to.',
    fix: 'Set the member on every such object.',
  }),
  'data/wrong-type': passive('error', 'both', '§4; 0.3§6', {
    title: 'Wrong JSON type',
    why: 'Typed clients fail on the whole reply when one value has another type.',
    fix: 'Send the type that the schema gives.',
  }),
  'data/not-camel-case': passive('error', 'both', '§5.5; 0.3§6', {
    title: 'Name not in camelCase',
    why: 'Clients that look for the camelCase name see the member as absent.',
    fix: 'Serialize with JSON names: by_alias=True in Pydantic, and no preserving_proto_field_name in protobuf.',
  }),
  'data/bad-enum': passive('error', 'both', '§5.5; 0.3§6.3', {
    title: 'Unknown state or role',
    why: 'Clients reject the value or read it as unspecified, and may wait for ever on a task that has finished.',
    fix: 'Spell it as this version does: TASK_STATE_COMPLETED and ROLE_AGENT in 1.0, completed and agent in 0.3 JSON-RPC.',
  }),
  'data/timestamp-format': passive('error', 'both', '§5.6.1; 0.3§6.2', {
    title: 'Bad timestamp',
    why: 'Protobuf parsers reject a time with no zone, and others read it as their own local time.',
    fix: 'Send UTC in the form 2026-03-01T09:30:00.000Z.',
  }),
  'data/kind-missing': passive('error', '0.3', '0.3§6', {
    title: 'Missing or wrong kind',
    why: '0.3 clients tell tasks, messages, events and parts apart by "kind".',
    fix: 'Set "kind" on each of them. Serializers that leave out default values tend to drop it.',
  }),
  'data/null-member': passive('warning', '0.3', '0.3§6', {
    title: 'Null for an absent member',
    why: "0.3's JSON Schema allows no null there, so clients that validate against it reject the whole object.",
    fix: 'Leave the member out: exclude_none=True in Pydantic, omitempty in Go.',
  }),
  'data/legacy-member': passive('warning', '1.0', '§A.2.1', {
    title: 'Member left over from 0.3',
    why: "Strict 1.0 parsers, such as the Python SDK's, reject members that they do not know.",
    fix: 'Leave out "kind" and "final".',
  }),
  'data/unknown-field': passive('warning', 'both', '§4; 0.3§6', {
    title: 'Member not in the schema',
    why: 'Lenient clients drop it and strict ones reject the whole object.',
    fix: 'Correct the name, or move your own data into "metadata".',
  }),
  'data/unknown-field-rejected': active('warning', '1.0', '§5.7', {
    title: 'Unknown member refused',
    why: 'Clients of a later minor version send members that this agent does not know yet.',
    fix: 'Ignore unknown members when you parse a request.',
  }),
  'part/content-count': passive('error', 'both', '§4.1.6; 0.3§6.5', {
    title: 'Part needs one content',
    why: 'A part is exactly one of text, file and data. Clients reject any other, or keep only one of its contents.',
    fix: 'Give each piece of content a part of its own.',
  }),
  'part/bad-base64': passive('error', 'both', '§4.1.6; 0.3§6.6.1', {
    title: 'File bytes are not base64',
    why: 'Clients reject the part or save a corrupt file.',
    fix: 'Send the bytes as plain base64, with no prefix.',
  }),
  'part/double-base64': passive('info', '0.3', '0.3§6.6.1', {
    title: 'File may be encoded twice',
    why: "The Python and Go SDKs put base64 text into 0.3's bytes field. Other clients then save that text instead of the file.",
    fix: "Put the file's own bytes in the field, or use JSON-RPC or 1.0 for files.",
  }),
  'part/file-bytes-lost': passive('warning', '0.3', '0.3§6.6.1', {
    title: 'File did not reach the agent',
    why: "The Python and Go SDKs expect base64 text in 0.3's bytes field, and drop or refuse a file's own bytes.",
    fix: 'Send the file over JSON-RPC or 1.0, or have it encoded as they expect (--base64-file-bytes).',
  }),
  'part/empty-list': passive('error', '1.0', '§4.1.7, §5.7', {
    title: 'No parts',
    why: 'Clients that validate reject a message or artifact without parts.',
    fix: 'Send at least one part. To close an artifact, set lastChunk on its last real chunk or send an empty text part.',
  }),
  'part/unaccepted-output': passive('warning', '1.0', '§3.2.2', {
    title: 'Output type not accepted',
    why: 'The client said which media types it can use, and this is not one of them.',
    fix: 'Answer in one of acceptedOutputModes, or refuse with ContentTypeNotSupportedError.',
  }),
  'message/wrong-role': passive('error', 'both', '§4.1.5; 0.3§6.4', {
    title: "Reply has the user's role",
    why: 'Clients show the answer as something that the user said, or skip it.',
    fix: "Give the agent's messages the agent role.",
  }),
  'message/context-missing': passive('error', '1.0', '§3.4.1, §4.1.4', {
    title: 'Message has no contextId',
    why: 'The client has nothing to continue the conversation with.',
    fix: 'Set contextId on every message from the agent.',
  }),
  'message/duplicate-id': passive('warning', 'both', '§4.1.4; 0.3§6.4', {
    title: 'Message id used twice',
    why: 'Clients that drop repeats by id will lose the second message.',
    fix: 'Make a new id for each message.',
  }),
} satisfies Rules;
