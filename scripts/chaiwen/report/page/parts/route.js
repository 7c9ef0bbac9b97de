// The page's own addresses: #/view/argument?query. "at" in the query opens a source over any view.
"use strict";

function link(view, argument = "", query = {}) {
  const search = String(new URLSearchParams(query));
  return `#/${view}${argument === "" ? "" : `/${encodeURIComponent(argument)}`}${search && `?${search}`}`;
}

const zoomLink = ({ first, last }, view = "") => link(view, "", { from: first, to: last });

function route() {
  const [, view, encoded, search] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash);
  const argument = new URLSearchParams(`a=${encoded}`).get("a"); // Unlike decodeURIComponent, it reads a cut-off link.
  const query = new URLSearchParams(search);
  const rest = [...query].filter(([name]) => name !== "at");
  return { view, argument, query, withoutSource: link(view, argument, rest) };
}

/** This address with some of its query changed. */
function linkWith(changes) {
  const { view, argument, query } = route();
  const entries = Object.entries({ ...Object.fromEntries(query), ...changes });
  return link(
    view,
    argument,
    entries.filter(([, value]) => value !== null),
  );
}

/** Notes the state of a control in the address, without a new step for Back and without showing the view afresh. */
function amend(changes) {
  history.replaceState(history.state, "", linkWith(changes));
  dispatchEvent(new Event("amended"));
}
