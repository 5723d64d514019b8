import { useId, useImperativeHandle, useLayoutEffect, useRef, useState } from 'react';
import type { KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { createPortal, flushSync } from 'react-dom';
import type { VariableView } from '../../shared/api/collections';
import { nameBeingTyped, sourceLabel, valueLabel } from '../../shared/collections/variable-help';
import { variablesIn } from '../../shared/collections/variables';
import type { TextFieldProps } from '../composer/composer-extensions';
import { classes, TextArea, TextInput, UntrustedText } from '../ui';
import { useVariables } from './use-variables';
import styles from './variables.module.css';

type Box = HTMLInputElement & HTMLTextAreaElement;

const MIRRORED = [
  'font-family',
  'font-size',
  'font-weight',
  'font-feature-settings',
  'font-variant-ligatures',
  'line-height',
  'letter-spacing',
  'padding',
  'border-width',
  'tab-size',
];
const MOST_OFFERED = 8;
const POPUP_ROOM = { width: 330, height: 230 };

/** Below a mark, or above it where the window ends. */
function beside({ left, top, bottom }: DOMRect): object {
  const fits = bottom + POPUP_ROOM.height < innerHeight;
  return {
    left: `${Math.min(left, innerWidth - POPUP_ROOM.width)}px`,
    top: fits ? `${bottom + 4}px` : 'auto',
    bottom: fits ? 'auto' : `${innerHeight - top + 4}px`,
  };
}

interface VariableFieldProps extends TextFieldProps {
  type?: 'text' | 'password';
}

/** A text box that marks each `{{variable}}`, shows its value on hover and completes its name. */
export function VariableField({ label, multiline, value, onChange, ref, ...rest }: VariableFieldProps): ReactNode {
  const box = useRef<Box>(null);
  const mirror = useRef<HTMLDivElement>(null);
  const listId = useId();
  useImperativeHandle(ref, () => box.current!);
  const { active, variables } = useVariables(rest.type === 'password' ? '' : value);
  const [typing, setTyping] = useState<{ caret: number; chosen: number }>();
  const [hovered, setHovered] = useState<{ name: string; at: DOMRect }>();
  const list = useRef<HTMLDivElement>(null);

  const { begun, end: typedEnd } = (typing && nameBeingTyped(value, typing.caret)) ?? {};
  const matching = variables?.filter(
    ({ name }) => begun !== undefined && name.toLowerCase().includes(begun.toLowerCase()),
  );
  const offers = matching?.slice(0, MOST_OFFERED) ?? [];
  const lookUp = (name: string): VariableView | undefined => variables?.find((variable) => variable.name === name);

  function followBox(): void {
    if (!mirror.current) return;
    const style = getComputedStyle(box.current!);
    for (const name of MIRRORED) mirror.current.style.setProperty(name, style.getPropertyValue(name));
    const scrollbar = box.current!.offsetWidth - box.current!.clientWidth - 2 * box.current!.clientLeft;
    mirror.current.style.right = `${multiline ? scrollbar : 0}px`;
    (mirror.current.firstChild as HTMLElement).style.translate =
      `${-box.current!.scrollLeft}px ${-box.current!.scrollTop}px`;
    const at = mirror.current.querySelector('mark[data-name=""]')?.getBoundingClientRect();
    if (at && list.current) Object.assign(list.current.style, beside(at));
  }
  useLayoutEffect(followBox);

  function complete(name: string): void {
    const start = typing!.caret - begun!.length;
    flushSync(() => {
      onChange(`${value.slice(0, start)}${name}}}${value.slice(typedEnd)}`);
      setTyping(undefined);
    });
    box.current!.setSelectionRange(start + name.length + 2, start + name.length + 2);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!typing || offers.length === 0 || event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setTyping({ ...typing, chosen: (typing.chosen + step + offers.length) % offers.length });
    else if (event.key === 'Enter' || event.key === 'Tab') complete(offers[typing.chosen]!.name);
    else if (/^(Escape|Arrow|Home|End)/.test(event.key)) setTyping(undefined);
    if (step || /^(Enter|Tab|Escape)$/.test(event.key)) event.preventDefault();
  }

  function onMouseMove({ clientX: x, clientY: y }: MouseEvent): void {
    for (const mark of mirror.current?.querySelectorAll('mark') ?? []) {
      const at = [...mark.getClientRects()].find(
        ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
      );
      if (at && mark.dataset.name) return setHovered({ name: mark.dataset.name!, at });
    }
    setHovered(undefined);
  }

  const Control = multiline ? TextArea : TextInput;
  // The name being typed is marked too, and the list hangs from that mark.
  const half = offers.length > 0 && { name: '', start: value.lastIndexOf('{{', typing!.caret - 1), end: typing!.caret };
  const whole = active ? variablesIn(value) : [];
  const found = half
    ? [...whole.filter(({ end }) => end <= half.start), half, ...whole.filter(({ start }) => start >= half.end)]
    : whole;
  return (
    <div className={styles.field}>
      <Control
        {...rest}
        ref={box}
        aria-label={label}
        aria-controls={offers.length > 0 ? listId : undefined}
        aria-activedescendant={offers.length > 0 ? `${listId}-${typing!.chosen}` : undefined}
        value={value}
        onChange={({ target }: { target: Box | HTMLInputElement | HTMLTextAreaElement }) => {
          onChange(target.value);
          setTyping({ caret: target.selectionStart ?? 0, chosen: 0 });
          setHovered(undefined);
        }}
        onKeyDown={onKeyDown}
        onScroll={followBox}
        onBlur={() => setTyping(undefined)}
        onMouseDown={() => setTyping(undefined)}
        onMouseMove={onMouseMove}
        onMouseLeave={() => setHovered(undefined)}
      />
      {found.length > 0 && (
        <div ref={mirror} aria-hidden className={classes(styles.mirror, multiline && styles.wrapping)}>
          <div>
            {found.map(({ name, start, end }, index) => (
              <span key={index} data-text={value.slice(found[index - 1]?.end ?? 0, start)}>
                <mark
                  data-name={name}
                  data-text={value.slice(start, end)}
                  data-tone={!variables || !name || lookUp(name)?.set ? 'violet' : 'danger'}
                />
              </span>
            ))}
            <span data-text={value.slice(found.at(-1)!.end)} />
          </div>
        </div>
      )}
      {hovered &&
        variables &&
        createPortal(
          <div role="tooltip" className={classes(styles.popup, styles.tip)} style={beside(hovered.at)}>
            <span className="mono">
              <UntrustedText text={valueLabel(lookUp(hovered.name))} />
            </span>
            <span className="muted">{sourceLabel(lookUp(hovered.name))}</span>
          </div>,
          document.body,
        )}
      {offers.length > 0 &&
        createPortal(
          <div ref={list} role="listbox" id={listId} aria-label="Variables" className={styles.popup}>
            {offers.map((variable, index) => (
              <div
                key={variable.name}
                role="option"
                id={`${listId}-${index}`}
                aria-selected={index === typing!.chosen}
                className={styles.offer}
                onMouseDown={(event) => (event.preventDefault(), complete(variable.name))}
              >
                <span className="mono">{variable.name}</span>
                <span className="truncate muted">
                  <UntrustedText text={valueLabel(variable)} />
                </span>
              </div>
            ))}
          </div>,
          document.body,
        )}
    </div>
  );
}
