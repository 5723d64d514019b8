export const PAGE_STYLE = `
:root { color-scheme: light dark; --bg: #fff; --surface: #f7f8fa; --border: #e2e5eb; --text: #1a1e29; --muted: #596173;
  --info: #3353d1; --error: #b8262b; --warning: #855400; --good: #126e41; }
@media (prefers-color-scheme: dark) {
  :root { --bg: #131419; --surface: #191b22; --border: #292c37; --text: #e7e9ef; --muted: #9ba2b4;
    --info: #8aa4ff; --error: #ff8686; --warning: #efb953; --good: #58cf94; }
}
body { max-width: 1080px; margin: 0 auto; padding: 28px 24px; background: var(--bg); color: var(--text);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0 0 12px; font-size: 21px; }
h2 { margin: 28px 0 8px; font-size: 15px; }
h3 { margin: 0; font-size: 14px; }
p { margin: 4px 0; }
a { color: var(--info); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px; margin: 0 0 12px; }
dd { margin: 0; }
dt, footer, small, time { color: var(--muted); }
small { font-size: 12px; }
footer { margin-top: 32px; font-size: 12px; }
code, pre, time { font: 12px/1.5 ui-monospace, monospace; }
pre { max-height: 480px; margin: 6px 0; padding: 8px 12px; overflow: auto; border-radius: 6px; background: var(--surface);
  white-space: pre-wrap; }
img { display: block; max-width: 100%; max-height: 360px; margin: 6px 0; }
article { margin: 8px 0; padding: 8px 14px; border: 1px solid var(--border); border-left: 3px solid; border-radius: 6px; }
article > * { color: var(--text); }
details, .row { border-bottom: 1px solid var(--border); }
details > details:last-child { border: 0; }
summary, .row { padding: 5px 8px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
summary { cursor: pointer; }
summary:hover, :target > summary, .row:target { background: var(--surface); }
.row { padding-left: 22px; }
time { display: inline-block; width: 72px; margin-right: 8px; text-align: right; }
time + b { display: inline-block; min-width: 170px; font-weight: 600; }
.error, .failed, .rejected, .invalid { color: var(--error); }
.warning, .input-required, .auth-required { color: var(--warning); }
.info, .working { color: var(--info); }
.completed { color: var(--good); }
`;
