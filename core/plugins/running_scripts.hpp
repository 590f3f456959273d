// Scripts that stay running, and answer each line of JSON with one of their own.
#pragma once

#include "os/process.hpp"
#include "util/value.hpp"

namespace canary {

// It sends the command's input as one line, and gives the next line that is a JSON object. The script starts
// at the first question with this `key`. It throws if the script fails, and the next question starts it anew.
Value ask_script(const std::string& key, const os::Command& command);

// The scripts end when this does.
struct RunningScripts {
  RunningScripts() = default;
  RunningScripts(const RunningScripts&) = delete;
  RunningScripts& operator=(const RunningScripts&) = delete;
  ~RunningScripts();
};

}  // namespace canary
