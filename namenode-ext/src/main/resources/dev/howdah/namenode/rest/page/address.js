// The page's address holds all that the reader has chosen, so any view can be sent on or returned to.

/** Hadoop's own parameters, which every link and request passes on. */
const IDENTITY = ['user.name', 'doas', 'doAs'];

export const parameter = (name) => new URLSearchParams(location.search).get(name) ?? '';

/** The value for the select of that name: the address's if that is one of its options, or else its default. */
export function choice(name) {
  const options = [...document.querySelector(`select[name=${name}]`).options];
  return (options.find((each) => each.value === parameter(name)) ?? options.find((each) => each.defaultSelected)).value;
}

/** Where the page of a list begins. */
export const offsetOf = (list) => (/^\d{1,9}$/.test(parameter(`${list}.from`)) ? Number(parameter(`${list}.from`)) : 0);

/** A query with the caller's identity, and with those of the parameters that have a value. */
export function queryOf(parameters = {}) {
  const all = [...Object.entries(parameters), ...IDENTITY.map((name) => [name, parameter(name)])];
  return written(new URLSearchParams(all.filter(([, value]) => value !== undefined && value !== '')));
}

/** Changes one parameter in place. Any choice but a list's page sends the lists back to their starts. */
export function choose(name, value) {
  const query = new URLSearchParams(location.search);
  if (!name.endsWith('.from')) {
    [...query.keys()].filter((key) => key.endsWith('.from')).forEach((key) => query.delete(key));
  }
  if (value === '') {
    query.delete(name);
  } else {
    query.set(name, value);
  }
  history.replaceState(null, '', written(query));
}

const written = (query) => `?${query.toString().replaceAll('%2F', '/')}`;
