// Remakes docs/images/workspace.png: `npm run screenshot`.
import { join } from 'node:path';
import { buildParts } from './build-parts';
import { ROOT } from './root';
import { Lens } from '../test/support/lens';
import { Workspace } from '../test/support/workspace';

await buildParts();
const lens = await Lens.launch();
try {
  const app = new Workspace(lens.page);
  await lens.page.emulateMedia({ colorScheme: 'dark' });
  await app.button('Try the demo agent').click();
  await lens.answerFolderDialog(join(ROOT, 'examples/trail-guide'));
  await app.button('Open a folder').click();
  await lens.page.getByRole('navigation').getByText('Booking', { exact: true }).click();
  await app.send('Hello from A2A Lens', 'completed');
  await app.send('Break the rules', 'completed');
  await app.button('New request').click();
  await app.send('Book a bunk at Larch Hut', 'input required');
  await app.button('New request').click();
  await app.send('Plan a day hike for Saturday', 'completed');
  await app.inspector.getByRole('table').waitFor();
  await app.message.click();
  await lens.page.screenshot({ path: join(ROOT, 'docs/images/workspace.png'), animations: 'disabled' });
} finally {
  await lens.close();
}
