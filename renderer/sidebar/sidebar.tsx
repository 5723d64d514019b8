import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { showSection, useLayout } from '../app/layout-store';
import { contributions } from '../app/registry';
import { classes, ErrorBoundary } from '../ui';
import styles from './sidebar.module.css';

export function Sidebar(): ReactNode {
  const collapsed = useLayout((layout) => layout.collapsed);
  return (
    <nav aria-label="Sidebar" className={classes('fill', styles.sidebar)}>
      {contributions('sidebarSections').map(({ id, title, grow, component: Content, actions: Actions }) => {
        const open = !collapsed[id];
        return (
          <section key={id} className={classes(styles.section, open && (grow ? styles.growing : styles.fitting))}>
            <div className={styles.heading}>
              <h2 className="grow">
                <button type="button" className="caption" aria-expanded={open} onClick={() => showSection(id, !open)}>
                  {title} {open ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />}
                </button>
              </h2>
              {open && Actions && (
                <ErrorBoundary quiet>
                  <Actions />
                </ErrorBoundary>
              )}
            </div>
            {open && (
              <div className={grow ? 'fill' : styles.content}>
                <ErrorBoundary quiet>
                  <Content />
                </ErrorBoundary>
              </div>
            )}
          </section>
        );
      })}
    </nav>
  );
}
