import { writeFileSync } from "node:fs";
import { gate, tell, textsOf, withTexts, type Part, type Reply } from "../plugin/relay.ts";

/** What each version of OpenCode does in its own way. */
export interface Host {
  /** The folder, the shell and the names of the MCP servers. */
  surroundings(): Promise<{ cwd: string; shell?: string; mcpServers?: string[] }>;
  parentOf(id: string): Promise<string | undefined>;
  /** Gives a session more work, and waits until it has done it. */
  prompt(id: string, text: string, agent?: string): Promise<unknown>;
  show?(message: string): void;
}

export type ToolCall = { tool: string; sessionID: string; callID: string };
export type ToolResult = { parts: readonly Part[]; exit?: unknown; failed?: boolean; subagent?: string };

interface Session {
  root: string;
  agent?: string;
  /** A subagent that nothing waits for. */
  background?: boolean;
  /** The reply to the start or the last compaction. OpenCode rebuilds the system prompt for each request. */
  opening?: Promise<Reply>;
  /** The reply to the current prompt. */
  turn?: Reply;
}

/** Tells gatepost doctor, if that is what started OpenCode, that every hook is in place. */
export function confirmLoaded(): void {
  if (process.env.GATEPOST_LOADED_FILE) writeFileSync(process.env.GATEPOST_LOADED_FILE, "", { flag: "a" });
}

/** Follows OpenCode's sessions, and reports each moment of them to gatepost. */
export function followSessions(host: Host) {
  const sessions = new Map<string, Session>();
  const stopping = new Set<Promise<unknown>>();

  const rootOf = async (id: string): Promise<string> => {
    const parent = await host.parentOf(id);
    return parent ? rootOf(parent) : id;
  };
  const about = async (id: string) => {
    const session = sessions.get(id);
    return { ...(await host.surroundings()), session: { id, root: session?.root ?? id, agent: session?.agent } };
  };
  const report = async (event: string, id: string, payload: object = {}) => {
    const reply = await tell(event, { ...(await about(id)), ...payload });
    const message = reply.deny ?? reply.notice; // OpenCode does not show why a prompt failed.
    if (message) host.show?.(message);
    return reply;
  };
  const open = async (id: string, agent?: string) => {
    const root = sessions.get(id)?.root ?? (await rootOf(id));
    const session = sessions.get(id) ?? { root };
    sessions.set(id, session);
    session.agent = agent ?? session.agent;
    await (session.opening ??= report("session.created", id));
    return session;
  };
  const sendBack = async (id: string) => {
    const reply = await report("session.idle", id);
    return reply.continue ? { done: host.prompt(id, reply.continue, sessions.get(id)?.agent) } : undefined;
  };
  const close = async (id: string) => {
    if (!sessions.has(id)) return;
    await report("session.deleted", id);
    sessions.delete(id);
  };

  return {
    close,
    async prompted(id: string, parts: Part[], agent?: string): Promise<void> {
      const session = await open(id, agent);
      if (parts.length === 0) return;
      session.turn = await report("chat.message", id, { input: { sessionID: id }, output: { parts } });
      if (session.turn.deny) throw new Error(session.turn.deny);
    },
    /** Returns the texts that go before and after the system prompt. */
    async context(id: string, agent?: string): Promise<{ before: string[]; after: string[] }> {
      const session = await open(id, agent);
      const replies = [await session.opening, session.turn];
      return {
        before: replies.flatMap((reply) => reply?.preface ?? []).reverse(),
        after: replies.flatMap((reply) => reply?.context ?? []),
      };
    },
    /** Throws if the call is refused, and returns whether it is granted. */
    async beforeTool(input: ToolCall, args: unknown): Promise<boolean> {
      const reply = await gate("tool.execute.before", { ...(await about(input.sessionID)), input, output: { args } });
      if (reply.deny) throw new Error(reply.deny);
      return reply.grant === true;
    },
    /** Returns the parts that the model is to see. */
    async afterTool(call: ToolCall, args: unknown, result: ToolResult): Promise<Part[]> {
      const subagent = result.subagent && sessions.get(result.subagent);
      if (subagent && result.subagent) {
        subagent.background = (args as { background?: unknown }).background === true;
        for (let round; !subagent.background && (round = await sendBack(result.subagent)); ) {
          await round.done.catch(() => {});
        }
      }
      const { output, context } = await report("tool.execute.after", call.sessionID, {
        input: { ...call, args },
        output: { failed: result.failed, metadata: { exit: result.exit } },
        shown: textsOf(result.parts),
      });
      return [...withTexts(result.parts, output), ...(context ? [{ type: "text", text: context }] : [])];
    },
    async compacting(id: string): Promise<void> {
      await report("experimental.session.compacting", id);
    },
    compacted(id: string): void {
      const session = sessions.get(id);
      if (session) session.opening = report("session.compacted", id);
    },
    /** A subagent that its parent waits for is sent back when that call ends, and not here. */
    idle(id: string): void {
      const session = sessions.get(id);
      if (!session || (session.root !== id && !session.background)) return;
      const stop: Promise<unknown> = sendBack(id)
        .then((round) => void round?.done.catch(() => {}), () => {})
        .finally(() => stopping.delete(stop));
      stopping.add(stop);
    },
    async dispose(): Promise<void> {
      await Promise.all(stopping);
      await Promise.all([...sessions.keys()].map(close));
    },
  };
}
