import { useCallback, useState, type RefCallback } from 'react';

/** The size of the element that gets the returned ref. */
export function useBox(): [RefCallback<HTMLElement>, { width: number; height: number }] {
  const [box, setBox] = useState({ width: 0, height: 0 });
  const ref = useCallback((element: HTMLElement) => {
    const measure = (): void => setBox({ width: element.offsetWidth, height: element.offsetHeight });
    // The observer first reports a frame later, and a small image is on screen by then.
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref as RefCallback<HTMLElement>, box];
}
