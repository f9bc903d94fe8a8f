// The Claude Code mod: `/bash-diet`, the status entry, the pane and the trims. It only carries words and text to and
// from the binary, which decides everything. Condensing does not depend on it.

import type { CommandRunResult, EngineInterface, ProcessRunResult, Register } from "claude-code";

type Plan = { kind: "pane" } | { kind: "say"; text: string } | { kind: "run"; words: string[] };
type View = { status: string | null; headline: string; rows: [label: string, text: string][] };
type Trims = { tools: string[]; cutsSkills: boolean };

const PANE = "bash-diet";
const REPORT_PANE = "bash-diet-report";
const TITLE = "Bash output";
/** A command that takes longer than this answers at once, and reports when it is done. */
const PATIENCE_MS = 1_000;
/** The longest that the client lets a child run. */
const TIMEOUT_MS = 600_000;
const MISSING = "The binary did not start. Run `bash-diet install` in a terminal.";
const NO_TRIMS: Trims = { tools: [], cutsSkills: false };

let view: View | undefined;
let lateReport = "";
/** A headless run ends with its command, so nothing can be reported later. */
let isInteractive = false;
let isDrawn = false;
let trims: { session: string; chosen: Promise<Trims> } | undefined;

async function diet($: EngineInterface, words: string[], stdin = ""): Promise<ProcessRunResult> {
  const config = (await $.env.get("CLAUDE_CONFIG_DIR")) || `${await $.env.get("HOME")}/.claude`;
  const installed = `${config}/bash-diet/bin/bash-diet`;
  const binary = (await $.fs.exists(installed)) ? installed : "bash-diet";
  const cwd = await $.session.root();
  // CLAUDECODE would say that the model has started us, and `trust` would refuse.
  const env = { CLAUDECODE: "", CLAUDE_CODE_SESSION_ID: await $.session.id(), CLAUDE_PROJECT_DIR: cwd };
  return $.process.run([binary, ...words], { cwd, env, stdin, timeoutMs: TIMEOUT_MS });
}

/** For work beside the agent's, in which a fault of ours must stay unseen. */
async function quietly($: EngineInterface, words: string[], stdin = ""): Promise<string | undefined> {
  const ran = await diet($, words, stdin).catch(() => undefined);
  return ran?.exitCode === 0 ? ran.stdout : undefined;
}

/** The binary's answer to one of the mod's own requests, or undefined after any fault. */
function ask<Answer>($: EngineInterface, words: string[], stdin = ""): Promise<Answer | undefined> {
  return quietly($, ["mod", ...words], stdin)
    .then((answer) => JSON.parse(answer ?? "") as Answer)
    .catch(() => undefined);
}

async function refresh($: EngineInterface): Promise<void> {
  view = await ask<View>($, ["view", await $.session.id()]);
  $.ui.invalidate("ui.render");
}

/** Only a session with an empty conversation may `begin`. Any other keeps the trims that it began with. */
function loadTrims($: EngineInterface, session: string, step: "begin" | "resume"): Promise<Trims> {
  trims = { session, chosen: ask<Trims>($, ["trim", session, step]).then((answer) => answer ?? NO_TRIMS) };
  return trims.chosen;
}

async function sessionTrims($: EngineInterface): Promise<Trims> {
  const session = await $.session.id();
  return trims?.session === session ? trims.chosen : loadTrims($, session, "resume");
}

async function report($: EngineInterface, words: string[]): Promise<{ text: string; exitCode: number }> {
  try {
    const { stdout, stderr, exitCode } = await diet($, words);
    await refresh($);
    return { text: (stdout + stderr).trimEnd(), exitCode };
  } catch (error) {
    return { text: `It did not finish: ${error}`, exitCode: 1 };
  }
}

function reportSoon($: EngineInterface, words: string[]): Promise<CommandRunResult> {
  return new Promise((answer) => {
    let isLate = false;
    const patience = $.clock.after(PATIENCE_MS, () => {
      isLate = true;
      answer({ text: "Still at work. The report follows when it is done." });
    });
    // Started from a timer, the child outlives this command.
    $.clock.after(0, async () => {
      const result = await report($, words);
      patience.cancel();
      if (isLate) await showLate($, words[0] ?? "", result.text);
      else answer(result);
    });
  });
}

/** A row of the transcript holds one line only, so it serves just where there is no room for a pane. */
async function showLate($: EngineInterface, name: string, text: string): Promise<void> {
  lateReport = text;
  const { isPlaced } = await $.ui.open({ id: REPORT_PANE, title: `bash-diet ${name}` });
  $.ui.invalidate("ui.render");
  const rows = isPlaced ? [`${name} is done; its report is in the pane`] : text.split("\n");
  for (const row of rows.filter((line) => line !== "")) $.ui.log(row);
}

async function slashCommand($: EngineInterface, typed: string): Promise<CommandRunResult> {
  const plan = (await ask<Plan>($, ["plan", "--", typed])) ?? { kind: "say", text: MISSING };
  if (plan.kind === "say") return { text: plan.text };
  if (plan.kind === "run") return isInteractive ? reportSoon($, plan.words) : report($, plan.words);
  await refresh($);
  await $.ui.open({ id: PANE, title: TITLE });
  return {};
}

/** The client draws an answer as Markdown, which would eat the stars and backslashes of a regex. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `\n${fence}\n${text}\n${fence}`;
}

export const register: Register = (on) => {
  on("session.start", async ($, e, next) => {
    isInteractive = e.isInteractive;
    isDrawn = e.surface !== null;
    await $.command.register({
      name: "bash-diet",
      description: "Controls and reports of bash-diet",
      argumentHint: "[on|off|exclude|trust|filters|gain|cost|bill|trim|discover|pane|help]",
      immediate: true,
    });
    await refresh($);
    return next(e);
  });

  on("command.run", { command: "bash-diet" }, async ($, e) => {
    const result = await slashCommand($, e.args);
    return { ...result, text: isDrawn && result.text ? fenced(result.text) : result.text, isTextDisplayOnly: true };
  });

  // A tool that any hook may match cannot move to the background, as WebFetch and WebSearch do.
  on("tool.call", { tool: /^(Bash|Monitor|Read|Grep)$/ }, async ($, e, next) => {
    // Not every build has Grep, so its input is untyped.
    const input: { tool: string; command?: unknown; file_path?: unknown; path?: unknown } = e;
    const named = String(input.command ?? input.file_path ?? input.path ?? "");
    const isShell = input.tool === "Bash" || input.tool === "Monitor";

    // The model understands a result in a task's file. A program or a search needs the task's own output there.
    if (/\.output|claude-.*\/tasks/.test(named)) {
      await quietly($, ["mod", "mark-read", ...(input.tool === "Read" ? [] : ["--exact"])], named);
    }
    const ran = await next(e);

    const openedLog = !isShell && named.includes("bash-diet") && ran.deny === undefined && !ran.isError;
    if (openedLog) {
      const call = [`--session=${await $.session.id()}`, `--call=${e.tool_use_id}`, `--tool=${input.tool}`];
      await quietly($, ["opened", ...call, `--chars=${ran.text?.length ?? 0}`, "--", named]);
    }
    if (isShell || openedLog) $.clock.after(0, () => refresh($));
    return ran;
  });

  // Background tasks end between calls.
  on("turn.complete", async ($, e, next) => {
    $.clock.after(0, () => refresh($));
    return next(e);
  });

  // After /clear or a resume the session is another, and no `session.start` says so.
  on("classic.SessionStart", async ($, e, next) => {
    $.clock.after(0, () => refresh($));
    if (e.source === "startup" || e.source === "clear") {
      const { tools } = await loadTrims($, e.session_id, "begin");
      // The client keeps what it was told of a tool before this hook ran.
      if (tools.length > 0) $.ui.invalidate("tool.describe");
    }
    return next(e);
  });

  on("tool.describe", async ($, e, next) => {
    const described = await next(e);
    const isOursToPlace = e.provider.plugin === "engine" && (described.isDeferred ?? e.isDeferred) === undefined;
    if (!isOursToPlace || !(await sessionTrims($)).tools.includes(e.tool)) return described;
    if (!(await $.tool.list()).some(({ name }) => name === "ToolSearch")) return described;
    const isNoted = await ask<boolean>($, ["trim", await $.session.id(), "defer", e.tool]);
    return isNoted ? { ...described, isDeferred: true } : described;
  });

  on("prompt.attachment", { type: "skill_listing" }, async ($, e, next) => {
    const listing = await next(e);
    if (listing.text === null || !(await sessionTrims($)).cutsSkills) return listing;
    const fromFiles = (await $.command.list()).filter(({ source }) => source === "user").map(({ name }) => name);
    const text = await ask<string>($, ["trim", await $.session.id(), "cut", "--", ...fromFiles], listing.text);
    return text ? { text } : listing;
  });

  // `$.ui.status` would draw the entry as a warning. These labels are dim, and take no row of their own.
  on("ui.render", { component: "SessionMode" }, (_, e, next) =>
    next(view?.status ? { ...e, props: { modes: [...e.props.modes, `bash-diet: ${view.status}`] } } : e),
  );

  on("ui.render", { component: "Pane", requestId: REPORT_PANE }, ($, e) => {
    const { Text } = $.ui.resolve(e);
    return <Text>{lateReport}</Text>;
  });

  on("ui.render", { component: "Pane", requestId: PANE }, ($, e) => {
    const { Box, Text } = $.ui.resolve(e);
    return (
      <Box flexDirection="column">
        {/* The client draws a pane's title only when there are several. */}
        <Text bold>{TITLE}</Text>
        <Text>{view?.headline ?? MISSING}</Text>
        {(view?.rows ?? []).map(([label, text]) => (
          <Box key={label}>
            <Box width={11} flexShrink={0}>
              <Text dimColor>{label}</Text>
            </Box>
            <Text>{text}</Text>
          </Box>
        ))}
      </Box>
    );
  });
};
