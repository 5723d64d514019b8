import { ChevronDown, Code } from 'lucide-react';
import type { ReactNode } from 'react';
import { snippetFor, snippetLanguagesFor, type SnippetLanguage } from '../../../shared/snippets/snippet-for';
import { host } from '../../host/host';
import { Button, Menu, toast } from '../../ui';
import { withFilesInlined } from '../attached-files';
import { requestOfTab } from '../send-request';
import { useComposer } from '../use-composer';
import { endpointOf } from './endpoint-of';
import styles from './toolbar.module.css';

export function CopyAsMenu(): ReactNode {
  const composer = useComposer();
  const languages = snippetLanguagesFor(endpointOf(composer)?.binding ?? 'jsonrpc');

  async function copy(language: SnippetLanguage): Promise<void> {
    const request = await withFilesInlined(await requestOfTab(composer.tabId));
    await host.copyText(snippetFor(language, request, await host.engine.calls.preview(request)));
    toast(`Copied as ${language}. Any secret is read from an environment variable.`);
  }

  return (
    <Menu items={languages.map((language) => ({ label: language, run: () => copy(language) }))}>
      <Button aria-label="Copy as" title="Copy as a command or code" className={styles.copyAs}>
        <Code aria-hidden />
        <span>Copy as</span>
        <ChevronDown aria-hidden className="muted" />
      </Button>
    </Menu>
  );
}
