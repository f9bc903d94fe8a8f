// Written by `bash-diet install opencode`, and removed by `bash-diet uninstall opencode`.
const { bashEnv, zdotdir, note } = "@SETTINGS@";

export const BashDiet = async () => ({
  "shell.env": async (input, output) => {
    // Without a call it is the user's own terminal.
    if (!input.callID) return;
    for (const [name, ours] of [["BASH_ENV", bashEnv], ["ZDOTDIR", zdotdir]]) {
      const theirs = output.env[name] ?? process.env[name];
      if (theirs && theirs !== ours) output.env[`BASH_DIET_NEXT_${name}`] = theirs;
      output.env[name] = ours;
    }
    // Only a shell whose parent is this process is the call's own.
    output.env.BASH_DIET_OPENCODE = `${input.callID}/${process.pid}`;
  },
  "experimental.chat.system.transform": async (_input, output) => {
    // A second system message is more than some providers accept.
    output.system.push([output.system.pop(), note].filter(Boolean).join("\n\n"));
  },
});
