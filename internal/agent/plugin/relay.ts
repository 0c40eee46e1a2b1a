import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** What gatepost says to an event. No member at all is a pass. */
export interface Reply {
  deny?: string;
  ask?: string;
  continue?: string;
  preface?: string;
  context?: string;
  notice?: string;
  grant?: boolean;
  /** What the model gets in place of the texts that the payload lists as `shown`. */
  output?: string[];
}

/** One part of a tool's result or of a prompt. */
export type Part = { type: string; text?: string; synthetic?: boolean };

export function textsOf(parts: readonly Part[]): string[] {
  return parts.map((part) => part.text ?? "");
}

/** Returns the parts with the reply's texts, if it has any, in place of their own. */
export function withTexts(parts: readonly Part[], texts: string[] = []): Part[] {
  return parts.map((part, i) => (texts[i] ? { ...part, text: texts[i] } : part));
}

/** The command line, in which EVENT stands for the event, and what to say if it fails. */
declare const hook: { program: string; args: string[]; failure: string; pinned: boolean };

/** The longest waits: for an approval before a tool, and for checks at other times. */
export const gateTimeoutMs = 590_000;
export const checkTimeoutMs = 3_600_000;

/** Returns the project's npm copy of gatepost, if it pins and has one, and else the command's own program. */
function program(): string {
  const copies = process.platform === "win32" ? ["native/gatepost.exe"] : ["native/gatepost", "bin/gatepost"];
  for (let dir = import.meta.dirname; hook.pinned && dir !== dirname(dir); dir = dirname(dir)) {
    const found = copies.map((copy) => join(dir, "node_modules/gatepost", copy)).find((path) => existsSync(path));
    if (found) return found;
  }
  return hook.program;
}

function relay(event: string, payload: object, timeout: number): Promise<Reply> {
  const args = hook.args.map((arg) => (arg === "EVENT" ? event : arg));
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(payload);
    const options = { timeout, killSignal: "SIGKILL", maxBuffer: 128 << 20, windowsHide: true } as const;
    const child = execFile(program(), args, options, (error, stdout, stderr) => {
      try {
        const reply: Reply = JSON.parse(stdout || "{}");
        if (!error || reply.deny) resolve(reply);
        else reject(new Error(stderr.trim() || error.message));
      } catch (malformed) {
        reject(malformed);
      }
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Asks about a tool call. Without an answer, the call is refused. */
export function gate(event: string, payload: object): Promise<Reply> {
  return relay(event, payload, gateTimeoutMs).catch((cause: unknown) => ({ deny: `${hook.failure} (${cause})` }));
}

/** Tells of any other event. Without an answer, the agent carries on. */
export function tell(event: string, payload: object): Promise<Reply> {
  return relay(event, payload, checkTimeoutMs).catch(() => ({}));
}
