import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, nativeTheme, screen, type BrowserWindow, type Rectangle } from 'electron';
import { z } from 'zod';

const storedState = z.object({
  format: z.literal(1),
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  maximized: z.boolean(),
  /** Known before the page loads, so that a dark window does not open with a white flash. */
  theme: z.enum(['system', 'light', 'dark']),
});

export interface WindowState extends Omit<z.infer<typeof storedState>, 'format' | 'bounds'> {
  bounds: Partial<Rectangle>;
}

const statePath = (): string => join(app.getPath('userData'), 'window.json');

export function readWindowState(): WindowState {
  const { workAreaSize } = screen.getPrimaryDisplay();
  const firstBounds = { width: Math.min(1440, workAreaSize.width), height: Math.min(900, workAreaSize.height) };
  try {
    const state = storedState.parse(JSON.parse(readFileSync(statePath(), 'utf8')));
    return isReachable(state.bounds) ? state : { ...state, bounds: firstBounds };
  } catch {
    return { bounds: firstBounds, maximized: false, theme: 'system' };
  }
}

export function saveWindowState(window: BrowserWindow): void {
  const state: z.infer<typeof storedState> = {
    format: 1,
    bounds: window.getNormalBounds(),
    maximized: window.isMaximized(),
    theme: nativeTheme.themeSource,
  };
  try {
    writeFileSync(statePath(), JSON.stringify(state));
  } catch (error) {
    console.error('The window position was not saved:', error);
  }
}

/** Whether the middle of the title bar is on a screen: the last one may have been unplugged. */
function isReachable(bounds: Rectangle): boolean {
  const x = bounds.x + bounds.width / 2;
  const y = bounds.y + 16;
  const area = screen.getDisplayMatching(bounds).workArea;
  return x >= area.x && x <= area.x + area.width && y >= area.y && y <= area.y + area.height;
}
