import { useMemo, type ReactNode } from 'react';
import { jsonSchemaFor } from '../../../shared/protocol/json-schema';
import type { Operation } from '../../../shared/protocol/wire';
import { CodeEditor } from '../../editor/code-editor';
import { Button, classes, Notice, toast } from '../../ui';
import styles from '../composer.module.css';
import { conversionOf, type Conversion } from '../draft/conversion';
import { fileTokensIn } from '../draft/file-tokens';
import { useComposer } from '../use-composer';

const schemas: Partial<Record<Operation, object>> = {};

function schemaOf(operation: Operation): object {
  return (schemas[operation] ??= jsonSchemaFor(operation));
}

export default function JsonSection(): ReactNode {
  const { draft, update } = useComposer();
  const { operation, params } = draft;
  const conversion = useMemo(() => conversionOf({ operation, params }), [operation, params]);

  function convert({ change }: Conversion): void {
    update(change);
    toast('Converted to 1.0 parameters.', { undo: () => update({ operation, params }) });
  }

  return (
    <div className="fill">
      {conversion && (
        <Notice
          tone="accent"
          className={styles.inset}
          actions={
            <Button size="small" onClick={() => convert(conversion)}>
              Convert to 1.0
            </Button>
          }
        >
          This is {conversion.found}. As 1.0 parameters it can go to any binding and version.
        </Notice>
      )}
      <CodeEditor
        label="Parameters as JSON"
        value={params}
        schema={schemaOf(operation)}
        onChange={(text) => update({ params: text })}
      />
      <p className={classes(styles.note, styles.footer)}>
        Always in 1.0 names, and converted when sent.
        {fileTokensIn(params).length > 0 && ' AttachedFile/… stands for the bytes of a file.'}
      </p>
    </div>
  );
}
