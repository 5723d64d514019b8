import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import { expect, it } from 'vitest';
import { markdownPlugins } from '../../renderer/previews/markdown-plugins';

const render = (text: string, guessed = false) =>
  renderToStaticMarkup(createElement(Markdown, markdownPlugins(guessed), text));
const words = (html: string) =>
  html
    .replace(/<[^>]*>/g, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');

it.each([
  '2*3*4 and a_b_c',
  'Call __init__ or _private_',
  'C:\\trail\\_maps\\*.gpx',
  'Delete *.tmp, src/**/*.bak',
  'Write &amp; for &',
  'Returns List<String>',
  'from ~5 to ~6 km',
])('keeps “%s” as written in text that was never called Markdown', (text) => {
  expect(words(render(text, true))).toBe(text);
});

it('formats guessed text, keeping its line breaks and list numbers', () => {
  expect(render('It is **open**\nand *dry*', true)).toBe('<p>It is <strong>open</strong><br/>\nand <em>dry</em></p>');
  expect(render('3. Hut\n7. Gap', true)).toContain('<li value="7">Gap</li>');
});

it.each(['<!-- secret -->', '[note]: secret', '[^1]: a secret', '|a|\n|-|\n|1|secret|', 'A <b title=secret>'])(
  'hides nothing of “%s”',
  (text) => expect(words(render(text))).toContain('secret'),
);

it('marks invisible characters, also when written as entities', () => {
  expect(render('a&#x200b;b')).toBe('<p><data value="a\u200bb"></data></p>');
});
