import { processWide } from '../platform/process-wide';

const MIB = 2 ** 20;
const BUDGET = 128 * MIB;
/** Beyond the budget, kept for small requests, so that a flood of large ones cannot shut them out. */
const RESERVE = 32 * MIB;
const SMALL = MIB / 4;
/** What a request costs besides its body. */
const OVERHEAD = 8 * 1024;

const usage = processWide('ingestMemory', () => ({ total: 0, byWorkspace: new Map<string, number>() }));

/** One request's part of the memory for bodies that are not yet on disk. No workspace gets more than half. */
export class MemoryClaim {
  private bytes = 0;

  constructor(private readonly workspaceId: string) {}

  growTo(bodyBytes: number): boolean {
    const more = bodyBytes + OVERHEAD - this.bytes;
    if (more <= 0) return true;
    const { total, byWorkspace } = usage();
    const limit = BUDGET + (bodyBytes <= SMALL ? RESERVE : 0);
    if (total + more > limit || (byWorkspace.get(this.workspaceId) ?? 0) + more > limit / 2) return false;
    this.add(more);
    return true;
  }

  release(): void {
    this.add(-this.bytes);
  }

  private add(bytes: number): void {
    const used = usage();
    const ofWorkspace = (used.byWorkspace.get(this.workspaceId) ?? 0) + bytes;
    if (ofWorkspace === 0) used.byWorkspace.delete(this.workspaceId);
    else used.byWorkspace.set(this.workspaceId, ofWorkspace);
    used.total += bytes;
    this.bytes += bytes;
  }
}
