import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import { expect, it } from 'vitest';
import { MarkdownBlocks } from '../../shared/media/markdown-blocks';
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
  '[^a-z]: anything but a letter',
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

it('shows a footnote where it is written, and its mark in any block', () => {
  expect(render('Open[^a]\n\n[^a]: In *June*\n\nEnd')).toBe(
    '<p>Open<sup>a</sup></p>\n<div role="note">\n<sup>a</sup>\n<p>In <em>June</em></p>\n</div>\n<p>End</p>',
  );
  const blocks = new MarkdownBlocks();
  blocks.push('[^1]: Ask first\n');
  const text = '    indented\n\nOpen[^1] or not[^2]';
  const lead = `${blocks.definitionsFor(text)}\n`;
  expect(renderToStaticMarkup(createElement(Markdown, markdownPlugins(false, lead.length), lead + text))).toBe(
    '<pre><code>indented\n</code></pre>\n<p>Open<sup>1</sup> or not[^2]</p>',
  );
});

it('marks invisible characters, also when written as entities', () => {
  expect(render('a&#x200b;b')).toBe('<p><data value="a\u200bb"></data></p>');
});
