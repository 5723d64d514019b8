import { useCallback, useState, type RefCallback } from 'react';

/** The size of the element that gets the returned ref. */
export function useBox(): [RefCallback<HTMLElement>, { width: number; height: number }] {
  const [box, setBox] = useState({ width: 0, height: 0 });
  const ref = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(() => setBox({ width: element.offsetWidth, height: element.offsetHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref as RefCallback<HTMLElement>, box];
}
