#!/usr/bin/env node
// Runs the program from this platform's package. Hooks never come through here: `canary install` wires a copy.
"use strict";
const { spawnSync } = require("child_process");
const { name, optionalDependencies } = require("../package.json");

/** @type {(message: string) => never} */
const fail = (message) => {
  console.error(`canary: ${message}`);
  process.exit(1);
};

/** @type {() => string} */
const findProgram = () => {
  const platform = `${process.platform}-${process.arch}`;
  const wanted = `@${name}/${platform}`;
  if (!(wanted in optionalDependencies)) {
    return fail(`there is no prebuilt program for ${platform}; build it from a clone with scripts/install`);
  }
  try {
    return require.resolve(`${wanted}/bin/canary${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package ${wanted} is not installed. Install ${name} again, without --omit=optional. ` +
        "From local files, name that package with a second --package. " +
        "On a Linux without glibc, such as Alpine, build it from a clone with scripts/install",
    );
  }
};

const program = findProgram();
const { error, signal, status } = spawnSync(program, process.argv.slice(2), { stdio: "inherit" });
if (error) fail(`cannot run ${program}: ${error.message}`);
if (signal) process.kill(process.pid, signal);
process.exit(status === null ? 1 : status);
