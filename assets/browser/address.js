// Keeps the address bar in step with the page, without adding to the browser's history.

export class Address {
  constructor(host) {
    this.host = host;
  }

  update({ query }) {
    history.replaceState(history.state, "", `${location.pathname}?${query}`);
  }
}
