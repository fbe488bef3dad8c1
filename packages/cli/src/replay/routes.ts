import { parse } from 'regexparam';
import { UsageError } from '../command.js';

/** A `--route`: which requests a route of the app took, and the policies that it names. */
export interface LoggedRoute {
  readonly policies: readonly string[];
  readonly method: string | undefined;
  readonly pattern: string;
  readonly matcher: RegExp;
}

const ROUTE = /^(?:([^=]+)=)?\s*(?:([A-Za-z]+)\s+)?(\/[\w\-./:*~@%]*)$/;

/** Reads `login,account=POST /login`. `known` are the names of the file's policies. */
export function parseRoute(text: string, known: readonly string[]): LoggedRoute {
  const [, names, method, pattern] = ROUTE.exec(text.trim()) ?? [];
  if (pattern === undefined || /[^/]\*/.test(pattern)) {
    throw new UsageError(`--route is '${text}'. Write it as 'login=POST /login', or 'files=/users/:id/*'.`);
  }
  const policies = names?.split(',').map((name) => name.trim()) ?? [];
  const unknown = policies.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new UsageError(`--route names '${unknown}', but the policies are: ${known.join(', ')}.`);
  }
  return { policies, method: method?.toUpperCase(), pattern, matcher: parse(pattern).pattern };
}

/** The routes that a request fits. Case, a trailing slash and the query make no difference. */
export function matchRoutes(
  routes: readonly LoggedRoute[],
  method: string | undefined,
  url: string,
): LoggedRoute[] {
  const query = url.indexOf('?');
  const path = query < 0 ? url : url.slice(0, query);
  return routes.filter((route) => (route.method ?? method) === method && route.matcher.test(path));
}
