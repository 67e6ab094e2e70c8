import { whereOf } from '../../src/query/claims';
import type { Region } from '../../src/survey/survey';
import { ACCESS, type Access, decidingClaim } from './access';
import type { Obstacle } from './obstacles';
import type { Narrowing, Place } from './plan';

type Growing = Narrowing & { readonly claims: number[] };

/** The claims that give a region its access. */
function grantsIn({ answer, value }: Region<Access>): number[] {
  const edits = answer
    .candidates('editable')
    .filter(({ claim, appliesIn }) => value !== ACCESS.readOnly && appliesIn.length > 0 && claim.value === 'true');
  const grants = [decidingClaim(answer, value), ...edits.map(({ claim }) => claim)];
  return grants.filter(({ rule }) => rule).map(({ id }) => id);
}

/** Collects the places where a layout does not say just what the policy does. */
export class Narrowings {
  readonly all: Narrowing[] = [];
  private readonly known = new Map<string, Growing>();

  /** Once for each cause below one folder. A repeat only adds the grants that it defeats there. */
  add(region: Region<Access>, obstacle: Obstacle, isWeaker = false): void {
    const { claims } = this.covering(region.path, obstacle) ?? this.start(region, obstacle, isWeaker);
    for (const id of isWeaker ? [] : grantsIn(region)) if (!claims.includes(id)) claims.push(id);
  }

  /** A stand-in for a missing path, which leaves every claim met. */
  addStandIn(place: Place, loss: string): void {
    this.all.push({ ...place, cause: 'placeholder', loss, claims: [] });
  }

  private covering(path: string, { cause, claim }: Obstacle): Growing | undefined {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const found = this.known.get(`${cause} ${claim?.id} ${path.slice(0, end)}`);
      if (found) return found;
    }
    return undefined;
  }

  private start({ path, answer, value }: Region<Access>, { cause, loss, claim }: Obstacle, isWeaker: boolean): Growing {
    const reason = whereOf(claim ?? decidingClaim(answer, value));
    const narrowing = { path, cause, loss, claims: claim?.rule ? [claim.id] : [], isWeaker, reason };
    this.known.set(`${cause} ${claim?.id} ${path}`, narrowing);
    this.all.push(narrowing);
    return narrowing;
  }
}
