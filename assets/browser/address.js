// Keeps the address bar and the server in step with the page, without adding to the browser's history.
//
// The player steps by itself. Telling the server makes the page run again, which would hold up the next
// step, and would undo a click on another page that is still under way. So it is told at quiet moments.

const ADDRESS_MS = 300;
const RESTING_MS = 2500;
const LEAVING_MS = 150;
const PRELOAD_MS = 300;

export class Address {
  constructor(host) {
    this.host = host;
    this.listening = new AbortController();
    const listen = (type, hear) => document.addEventListener(type, hear, { capture: true, signal: this.listening.signal });
    const isOutside = (event) => !event.composedPath().some((element) => element.classList?.contains("player"));
    listen("d2p-step", ({ detail }) => {
      [this.untold, this.hasLeft] = [detail, false];
      clearTimeout(this.writing);
      this.writing = setTimeout(() => this.write(), ADDRESS_MS);
      this.tellIn(RESTING_MS);
    });
    listen("pointermove", (event) => {
      if (this.untold && !this.hasLeft && isOutside(event)) this.tellIn(LEAVING_MS), (this.hasLeft = true);
    });
    for (const type of ["pointerdown", "focusin"]) listen(type, (event) => isOutside(event) && clearTimeout(this.telling));
  }

  /** Comes at the end of every run. */
  update(data) {
    const hasMovedItself = data.line !== this.data?.line || ![this.data.step, this.told].includes(data.step);
    if (hasMovedItself || data.step === this.untold) this.untold = null;
    // Plotly takes half a second to load, which a click on the first chart would otherwise wait for.
    if (!this.data) setTimeout(() => data.preloaded.forEach((path) => import(new URL(path, document.baseURI))), PRELOAD_MS);
    // Dialogs lie outside the app's element, and would not inherit its light or dark.
    document.body.style.colorScheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
    this.data = data;
    this.write();
    this.tellIn(0);
    document.dispatchEvent(new CustomEvent("d2p-address", { detail: { line: data.line, step: this.untold ?? data.step } }));
  }

  write() {
    const query = [this.data.query, (this.untold ?? this.data.step) > 0 && `step=${this.untold ?? this.data.step}`];
    const search = `?${query.filter(Boolean).join("&")}`;
    if (search !== location.search) history.replaceState(history.state, "", location.pathname + search);
  }

  tellIn(milliseconds) {
    clearTimeout(this.telling);
    if (this.untold) this.telling = setTimeout(() => this.send({ line: this.data.line, step: (this.told = this.untold) }), milliseconds);
  }

  dispose() {
    this.listening.abort();
    for (const timer of [this.writing, this.telling]) clearTimeout(timer);
  }
}
