import { checkTimeoutMs, gate, gateTimeoutMs, tell, textsOf, withTexts } from "../plugin/relay.ts";
import type { Part, Reply } from "../plugin/relay.ts";

// The parts of OpenClaw's plugin interface that are used here.
type Context = Partial<Record<"agentId" | "sessionId" | "sessionKey" | "workspaceDir" | "trigger" | "channel", string>>;
type Result = { content: Part[]; details?: unknown };
interface Api {
  config: unknown;
  logger?: { warn(message: string): void };
  runtime?: { agent?: { resolveAgentWorkspaceDir(config: unknown, agentId: string): string } };
  on<Event>(name: string, handle: (event: Event, ctx: Context) => unknown, options?: { timeoutMs: number }): void;
  registerAgentToolResultMiddleware(
    handler: (event: { result: Result }, ctx: Context) => Promise<{ result: Result } | undefined>,
    options: { runtimes: string[] },
  ): void;
}

interface Session {
  /** Tool events do not say where they happen. */
  cwd?: string;
  /** Nobody started this turn from a chat, so OpenClaw has nobody to ask. */
  unattended?: boolean;
  /** The reply to the start or the last compaction. OpenClaw rebuilds the system prompt for each turn. */
  opening?: Promise<Reply>;
}

const sessions = new Map<string | undefined, Session>();

function register(api: Api): void {
  const sessionOf = (ctx: Context): Session => {
    const session = sessions.get(ctx.sessionKey) ?? {};
    sessions.set(ctx.sessionKey, session);
    session.cwd = ctx.workspaceDir ?? session.cwd;
    session.cwd ??= api.runtime?.agent?.resolveAgentWorkspaceDir(api.config, ctx.agentId ?? "main");
    return session;
  };
  const payload = (event: object, ctx: Context) => {
    const { agentId, sessionId, sessionKey } = ctx;
    const { cwd, unattended } = sessionOf(ctx);
    return { event, unattended, ctx: { agentId, sessionId, sessionKey, workspaceDir: cwd } };
  };
  const report = async (name: string, ctx: Context, event: object = {}, shown?: string[]) => {
    const reply = await tell(name, { ...payload(event, ctx), shown });
    if (reply.notice) api.logger?.warn(reply.notice);
    return reply;
  };
  const turns = new Map<string | undefined, Promise<Reply>>();
  const submit = (ctx: Context, prompt: string) => report("before_agent_run", ctx, { prompt });
  const patient = { timeoutMs: gateTimeoutMs + 10_000 };

  api.on<{ prompt: string; currentUserMessage?: string }>("before_prompt_build", async (event, ctx) => {
    const session = sessionOf(ctx);
    session.unattended = ctx.trigger !== "user" || !ctx.channel;
    const opening = await (session.opening ??= report("before_prompt_build", ctx));
    const submitted = submit(ctx, event.currentUserMessage ?? event.prompt);
    turns.set(ctx.sessionKey, submitted);
    const turn = await submitted;
    return {
      prependSystemContext: opening.preface,
      appendSystemContext: opening.context,
      prependContext: turn.preface,
      appendContext: turn.context,
    };
  }, patient);

  // A prompt can take context only in the hook above, and be refused only in this one.
  api.on<{ prompt: string }>("before_agent_run", async (event, ctx) => {
    const { deny } = await (turns.get(ctx.sessionKey) ?? submit(ctx, event.prompt));
    turns.delete(ctx.sessionKey);
    return deny ? { outcome: "block", reason: deny, message: deny } : { outcome: "pass" };
  }, patient);

  api.on<object>("before_tool_call", async (event, ctx) => {
    const { deny, ask } = await gate("before_tool_call", payload(event, ctx));
    if (deny) return { block: true, blockReason: deny };
    if (!ask) return undefined;
    return { requireApproval: { title: "gatepost", description: ask, allowedDecisions: ["allow-once", "deny"] } };
  }, patient);

  api.registerAgentToolResultMiddleware(async (event, ctx) => {
    const { content, details } = event.result;
    const exitCode = (details as { exitCode?: unknown } | undefined)?.exitCode;
    const summary = { ...event, result: { details: { exitCode } } };
    const { preface, context, output } = await report("toolResultMiddleware", ctx, summary, textsOf(content));
    const added = [preface, context].filter(Boolean).map((text) => ({ type: "text", text }));
    if (added.length === 0 && !output) return undefined;
    return { result: { ...event.result, content: [...withTexts(content, output), ...added] } };
  }, { runtimes: ["openclaw", "codex"] });

  api.on("before_agent_finalize", async (_event, ctx) => {
    const reply = await report("before_agent_finalize", ctx);
    return reply.continue ? { action: "revise", reason: reply.continue } : undefined;
  }, { timeoutMs: checkTimeoutMs });

  api.on("before_compaction", (_event, ctx) => report("before_compaction", ctx));
  api.on("after_compaction", (_event, ctx) => (sessionOf(ctx).opening = report("after_compaction", ctx)));
  api.on<{ reason?: string }>("session_end", async ({ reason }, ctx) => {
    const ended = report("session_end", ctx, { reason });
    sessions.delete(ctx.sessionKey);
    await ended;
  });
}

export default { id: "gatepost", name: "gatepost", register };
