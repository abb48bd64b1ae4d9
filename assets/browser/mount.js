// Ties a view to a Streamlit component. Streamlit calls the result again whenever the data or the theme changes.

const mounted = new WeakMap();

export const mount = (View) => ({ parentElement, data, setTriggerValue }) => {
  if (!mounted.has(parentElement)) {
    mounted.set(parentElement, new View(parentElement.appendChild(document.createElement("div"))));
  }
  const view = mounted.get(parentElement);
  view.send = (event) => setTriggerValue("event", event);
  view.update(data);
  return () => {
    view.dispose?.();
    view.host.remove();
    mounted.delete(parentElement);
  };
};
