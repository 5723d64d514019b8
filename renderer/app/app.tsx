import { FileQuestion } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ReactNode } from 'react';
import { Sidebar } from '../sidebar/sidebar';
import { Dialogs, EmptyState, ErrorBoundary, Split } from '../ui';
import { Toasts } from '../ui/toasts';
import { Banners } from './banners';
import { useLayout } from './layout-store';
import { kindOf } from './registry';
import { StatusBar } from './status-bar';
import { activeTab, useTabs } from './tab-store';
import { TabStrip } from './tab-strip';
import { TopBar } from './top-bar';
import { Welcome } from './welcome';

export function App(): ReactNode {
  const sidebar = useLayout((layout) => layout.sidebar);
  return (
    <Tooltip.Provider delayDuration={400} disableHoverableContent>
      <div className="fill">
        <ErrorBoundary>
          <TopBar />
          <Split id="sidebar" size={236} min={[190, 560]}>
            {sidebar && <Sidebar />}
            <main className="fill">
              <Banners />
              <ActiveTab />
            </main>
          </Split>
          <StatusBar />
        </ErrorBoundary>
      </div>
      <Dialogs />
      <Toasts />
    </Tooltip.Provider>
  );
}

function ActiveTab(): ReactNode {
  const tab = useTabs(activeTab);
  if (!tab) return <Welcome />;
  const kind = kindOf(tab);
  return (
    <>
      <TabStrip />
      <div role="tabpanel" aria-labelledby={`tab-${tab.id}`} className="fill">
        <ErrorBoundary key={tab.id}>
          {kind ? (
            <kind.component tab={tab} />
          ) : (
            <EmptyState icon={FileQuestion} title="This version cannot show this tab" />
          )}
        </ErrorBoundary>
      </div>
    </>
  );
}
