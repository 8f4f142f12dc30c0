import { toFragment } from '../share';
import { button, element } from '../views/dom';
import { icon, iconButton, type IconName } from '../views/icons';
import { pickFiles } from './files';
import { showGallery } from './gallery';
import { byId, copy, notify } from './page';
import type { Playground } from './playground';
import type { Workspace } from './workspace';

const THEME_KEY = 'shapewright.theme';

async function share({ contents, weights }: Playground): Promise<void> {
  const { href } = new URL(`#${await toFragment(contents)}`, location.href);
  const field = element('input', { value: href, readOnly: true, ariaLabel: 'Link' });
  const held = `holds the script and the sizes${weights ? ', but not the weights' : ''}`;
  notify((await copy(href)) ? `Link copied. It ${held}.` : `This link ${held}.`, field);
  field.focus();
  field.select();
}

/** The page follows the system, unless the visitor has chosen the other theme. */
function themeButton(): HTMLElement {
  const { style } = document.documentElement;
  const remember = (action: () => void) => {
    try {
      action();
    } catch {
      // Without storage, the choice lasts as long as the page.
    }
  };
  remember(() => (style.colorScheme = localStorage.getItem(THEME_KEY) ?? ''));
  return iconButton('contrast', 'Switch between light and dark', () => {
    const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
    style.colorScheme = style.colorScheme === other ? '' : other;
    remember(() => {
      localStorage.setItem(THEME_KEY, style.colorScheme);
    });
  });
}

export function addActions(workspace: Workspace, playground: Playground): void {
  const label = (name: IconName, words: string) => [icon(name), element('span', {}, words)];
  const open = () => {
    pickFiles((files) => workspace.openFiles(files));
  };
  byId('actions').append(
    button(label('grid', 'Examples'), showGallery.bind(null, workspace), 'quiet'),
    button(label('folder', 'Open'), open, 'quiet'),
    element('a', { href: 'manual/' }, ...label('book', 'Manual')),
    themeButton(),
    button(label('link', 'Share'), () => void share(playground), 'primary'),
  );
}
