import { execFile } from "node:child_process";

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
declare const hook: { program: string; args: string[]; failure: string };

/** The longest waits: for an approval before a tool, and for checks at other times. */
export const gateTimeoutMs = 590_000;
export const checkTimeoutMs = 3_600_000;

function relay(event: string, payload: object, timeout: number): Promise<Reply> {
  const args = hook.args.map((arg) => (arg === "EVENT" ? event : arg));
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(payload);
    const options = { timeout, killSignal: "SIGKILL", maxBuffer: 128 << 20, windowsHide: true } as const;
    const child = execFile(hook.program, args, options, (error, stdout, stderr) => {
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
