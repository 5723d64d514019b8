import type { Element } from 'hast';
import { ImageOff } from 'lucide-react';
import { Component, memo, useDeferredValue, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import { MarkdownBlocks } from '../../../shared/media/markdown-blocks';
import { host } from '../../host/host';
import { attempt, classes, Pending, revealInvisible, UntrustedText } from '../../ui';
import { BlockList } from '../block-list';
import { highlightLines } from '../highlight';
import { markdownPlugins } from '../markdown-plugins';
import styles from '../markdown.module.css';
import { useTextReader } from '../use-reader';
import type { ViewerProps } from '../viewer-props';

const PIXELS_PER_CHARACTER = 0.45;
// The parser slows down sharply on deep nesting and on long runs of unmatched marks.
const TANGLED = /^(?:[ \t]{0,3}(?:>|[-*+] |\d+\. )){20}|(?:[[*_~!(][^\n[*_~!(]{0,2}){200}/m;

export default function MarkdownViewer(props: ViewerProps): ReactNode {
  const { reader, loaded, error } = useTextReader(props, () => new MarkdownBlocks());
  if (error || loaded === 0) return <Pending error={error} />;
  return (
    <BlockList
      label="Markdown"
      className={styles.markdown}
      count={reader.count}
      estimate={(index) => 20 + reader.at(index).text.length * PIXELS_PER_CHARACTER}
      growing={props.growing}
      startsAtEnd={props.compact}
      renderBlock={(index) => {
        const { lead, text } = reader.at(index);
        const cut = index + 1 < reader.count && reader.at(index + 1).lead !== '';
        return (
          <div className={classes(lead !== '' && styles.continued, cut && styles.cut)}>
            <Block text={lead + text} definitions={reader.definitionsFor(text)} guessed={!!props.choice.guessed} />
          </div>
        );
      }}
    />
  );
}

interface BlockProps {
  text: string;
  definitions: string;
  guessed: boolean;
}

/** Parses in a render that typing and scrolling can interrupt between blocks. */
function Block({ text, ...rest }: BlockProps): ReactNode {
  const parsed = useDeferredValue(text, '');
  if (parsed === '') return <p className={styles.waiting}>{revealInvisible(text)}</p>;
  return (
    <PlainOnFailure text={parsed}>
      <Parsed text={parsed} {...rest} />
    </PlainOnFailure>
  );
}

const Parsed = memo(({ text, definitions, guessed }: BlockProps) => {
  if (TANGLED.test(text)) return <Unformatted text={text} />;
  const lead = definitions && `${definitions}\n`;
  return (
    <Markdown {...markdownPlugins(guessed, lead.length)} components={COMPONENTS} urlTransform={(url) => url}>
      {lead + text}
    </Markdown>
  );
});

function Unformatted({ text }: { text: string }): ReactNode {
  return (
    <>
      <p className="muted">This passage is nested too deeply to format:</p>
      <pre>{highlightLines(text)}</pre>
    </>
  );
}

class PlainOnFailure extends Component<{ text: string; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? <Unformatted text={this.props.text} /> : this.props.children;
  }
}

/** Has no `href`, because a browser may connect to a link's host when the pointer merely rests on it. */
function Link({ url = '', title, children }: { url?: string; title?: string; children: ReactNode }): ReactNode {
  const hint = revealInvisible(title ? `${url}\n${title}` : url);
  if (!/^https?:\/\//i.test(url)) return <span title={hint}>{children}</span>;
  const open = (): Promise<void> => attempt(() => host.openLink(url));
  return (
    <a role="link" tabIndex={0} title={hint} onClick={open} onKeyDown={({ key }) => key === 'Enter' && open()}>
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: ({ href, title, children }) => (
    <Link url={href} title={title}>
      {children}
    </Link>
  ),
  img: ({ src = '', alt = '', title }) =>
    /^data:image\/(?:png|jpeg|gif|webp);/i.test(src) ? (
      <img src={src} alt={alt} />
    ) : (
      <span className={styles.image}>
        <ImageOff aria-hidden /> Image not loaded:{' '}
        <Link url={src} title={title}>
          <UntrustedText text={alt || src} />
        </Link>
      </span>
    ),
  data: ({ value }) => <UntrustedText text={String(value)} />,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  pre: ({ node }) => {
    const { properties, children } = node!.children[0] as Element;
    const language = (properties.className as string[] | undefined)?.[0]?.replace('language-', '');
    return <pre>{highlightLines(children[0]?.type === 'text' ? children[0].value : '', language)}</pre>;
  },
  table: ({ children }) => (
    <div role="group" aria-label="Table" tabIndex={0} className={styles.table}>
      <table>{children}</table>
    </div>
  ),
};
