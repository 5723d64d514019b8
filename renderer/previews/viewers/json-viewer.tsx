import { useState, type ReactNode } from 'react';
import { JsonReader } from '../../../shared/media/json-reader';
import { Button, Pending } from '../../ui';
import { JsonTree } from '../json-tree';
import { Remark } from '../remark';
import { useTextReader } from '../use-reader';
import type { ViewerProps } from '../viewer-props';
import HexViewer from './hex-viewer';
import WireViewer from './wire-viewer';

/** JSON and JSON Lines. */
export default function JsonViewer(props: ViewerProps): ReactNode {
  const { source, limit, choice, growing, compact, pointer, tools } = props;
  const { reader, loaded, done, error } = useTextReader(props, () => new JsonReader());
  const [hex, setHex] = useState(choice.binary);
  if (error || loaded === 0) return <Pending error={error} />;

  const lines = choice.view === 'jsonl';
  const { lastWord } = reader;
  const nodes = lastWord && done && !reader.error ? [...reader.nodes, lastWord] : reader.nodes;
  const ended = done && !growing && source.size <= limit && !reader.limit;
  const fault = reader.error ?? (ended && nodes.length === 0 ? 'it holds no whole value' : undefined);

  if (fault) {
    const toggle = (
      <Button size="small" onClick={() => setHex(!hex)}>
        {hex ? 'Show text' : 'Show hex'}
      </Button>
    );
    return (
      <>
        <Remark tone="danger" action={toggle} text={`This is not valid JSON${lines ? ' Lines' : ''}: ${fault}.`} />
        {hex ? <HexViewer {...props} /> : <WireViewer {...props} choice={{ ...choice, view: 'wire' }} />}
      </>
    );
  }

  const many = reader.roots + (lastWord ? 1 : 0) > 1;
  return (
    <>
      {reader.limit && <Remark text={reader.limit} />}
      {ended && reader.unfinished && <Remark tone="warning" text="The JSON is cut off. Raw text shows where." />}
      {many && !lines && <Remark tone="warning" text="JSON is one value, but this holds several in a row." />}
      <JsonTree
        nodes={nodes}
        numbered={lines || many}
        compact={compact}
        tools={tools}
        pointer={done ? pointer : undefined}
      />
    </>
  );
}
