// These functions tell whether a piece of code in a sentence is a command or a path.
#pragma once

#include "sentences.hpp"

namespace instructions {

// "Never use `x`" is mostly about source code.
inline bool is_known_command(std::string_view code) {
  const std::string_view program = first_word(code);
  return has_role(program, "named_in_prose") || (program != code && has_role(program, "named_with_words")) ||
         fits(prose["looks_like_command"], code);
}

// On Windows, people write `src\gen\` and `.\deploy.ps1`.
inline std::string with_slashes(std::string_view code) {
  return fits(R"(^[\w.*-]+\\)", code) ? text::replace(code, "\\", "/") : std::string(code);
}

// Returns the code as a pattern for never_run or must_run, or "". With `is_run`, the sentence itself says
// that the code is a command.
inline std::string command_in(std::string_view code, bool is_run) {
  // Alone, `env` prints secrets. As a pattern, it would also fit the harmless `env A=1 make`.
  if (code == "env") return "";
  if (fits("^(?:NPM|Yarn|Bun|Poetry)$", code)) return text::lower(code);
  if (code == "--no-verify") return "git --no-verify";
  if (code == "--amend") return "git commit --amend";
  if (fits(R"(^(?:push|commit|reset|rebase|clean|add) -)", code))
    return command_in("git " + std::string(code), true);
  if (is_run && fits(prose["cmdlet"], code)) return std::string(code);
  if (fits(R"(^[A-Z][A-Z0-9_]+=[\w.-]+$)", code)) return std::string(code);

  const std::string_view command = match(prose["plain_command"], code).at(1).text();
  if (command.ends_with(" --") || fits(prose["has_placeholder"], command)) return "";
  return is_run || is_known_command(command) ? std::string(command) : "";
}

// Returns the code as a pattern for never_change, or "". With `is_file`, the sentence itself says that the
// code is a file or a folder.
inline std::string path_in(std::string_view code, bool is_file) {
  if (!fits(prose["plain_path"], code)) return "";
  if (!is_file && !fits(prose["file_name"], code)) return "";
  return std::string(code.starts_with("./") ? code.substr(1) : code);
}

// A line may give a check with options or files that the model has no need of.
inline std::string core_of(std::string_view check) {
  const View found = match(prose["core_of_check"], check);
  return std::string(found.null() ? check : found.at(1).text());
}

// Tells whether a command names its program by a path, as in `.venv/bin/python`.
inline bool has_folder(std::string_view command) {
  return fits(R"(^[\w./-]*/[a-z][\w-]*(?: |$))", command);
}

// Returns the commands that a paragraph tells the model to use.
inline Texts commands_advised_in(std::string_view paragraph) {
  Texts commands;
  for (View found; !(found = take(prose["up_to_code"], paragraph)).null();) {
    const std::string_view code = found.at(found.size() - 1).text();
    const bool is_advised = fits(prose["advises"], found.at(1).text()) || paragraph.starts_with(" instead");
    if (is_advised && (fits(R"(^[a-z][\w-]*(?: |$))", code) || has_folder(code))) commands.emplace_back(code);
  }
  return commands;
}

}  // namespace instructions
