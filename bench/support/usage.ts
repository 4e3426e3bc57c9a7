import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

function statOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').map(Number);
  } catch {
    return [];
  }
}

/** CPU time of a process and its children so far, in milliseconds. Linux only. */
export function cpuMs(pid) {
  const family = readdirSync('/proc').filter((other) => Number(other) === pid || statOf(other)[1] === pid);
  return family.flatMap((member) => statOf(member).slice(11, 15)).reduce((sum, ticks) => sum + ticks * TICK_MS, 0);
}

/** VmHWM gives the most that the process has ever held. */
export function memoryMib(pid, field = 'VmRSS') {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}
