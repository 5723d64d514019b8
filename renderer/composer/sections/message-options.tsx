import type { ComponentProps, ReactNode } from 'react';
import styles from '../composer.module.css';
import { CODECS } from '../fields/codecs';
import { ParamField } from '../fields/param-field';

type Option = ComponentProps<typeof ParamField>;

function option(path: string, label: string, placeholder: string, codec: keyof typeof CODECS = 'id'): Option {
  return { path: path.split('.'), label, placeholder, codec: CODECS[codec] };
}

/** The options that are members of a message's params, by group. */
export const MESSAGE_OPTIONS = {
  reply: [
    option('configuration.acceptedOutputModes', 'Accepted media types', 'text/plain, …', 'list'),
    option('configuration.historyLength', 'History length', 'default', 'number'),
  ],
  ids: [
    option('message.taskId', 'Task id', 'automatic'),
    option('message.contextId', 'Context id', 'automatic'),
    option('message.messageId', 'Message id', 'new each time'),
    option('message.referenceTaskIds', 'Related task ids', 'id, id, …', 'list'),
  ],
  metadata: [
    option('message.metadata', 'On the message', '{ "key": "value" }', 'json'),
    option('metadata', 'On the request', '{ "key": "value" }', 'json'),
  ],
};

export function MessageOptions({ group }: { group: keyof typeof MESSAGE_OPTIONS }): ReactNode {
  return (
    <div className={group === 'metadata' ? styles.group : styles.columns}>
      {MESSAGE_OPTIONS[group].map((field) => (
        <ParamField key={field.label} {...field} />
      ))}
    </div>
  );
}
