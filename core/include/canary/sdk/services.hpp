// The host does these jobs for a plugin, so that the plugin needs no library and no system call.
// Each function throws std::runtime_error if it fails.
#pragma once

#include <canary/sdk/pathname.hpp>
#include <canary/sdk/values.hpp>

#include <stdexcept>
#include <string>

namespace canary {

// Calls a service of the host by name, and returns its value. The functions below are built on it.
inline View service(const char* name, View arguments) {
  const View answer(detail::host().service(name, arguments.raw()));
  if (answer.null()) throw std::runtime_error(std::string("this canary has no service ") + name);
  if (!answer["error"].null()) throw std::runtime_error(std::string(answer["error"].text()));
  return answer["value"];
}

// Returns the first match of a PCRE2 pattern, or null if there is none. The match is a list that holds the
// matched text and then each group.
inline View match(std::string_view pattern, std::string_view text) {
  const Ref arguments;
  arguments.set("pattern", pattern);
  arguments.set("text", text);
  const View found = service("match", arguments);
  arguments.clear();  // One call may match thousands of times, and these copies would last until its end.
  return found;
}

inline bool matches(std::string_view pattern, std::string_view text) {
  return !match(pattern, text).null();
}

// Returns one of the plugin's messages in the session's language, with each $name taken from `fields`.
inline std::string phrase(std::string_view key, View fields = {}) {
  const View language = View(detail::call->session)["language"];
  return service("phrase", table({{"language", language}, {"key", key}, {"fields", fields}}))
      .as<std::string>();
}

// Returns `pattern` with each $name taken from `fields`.
inline std::string expand(std::string_view pattern, View fields) {
  return service("expand", table({{"text", pattern}, {"fields", fields}})).as<std::string>();
}

// Writes a value as one line of JSON.
inline std::string_view to_json(View value) {
  return service("to_json", table({{"value", value}})).text();
}

// Reads a JSON object or array. It returns null for any other text.
inline View from_json(std::string_view text) {
  return service("from_json", table({{"text", text}}));
}

// Returns this many random bytes, each as two hexadecimal digits.
inline std::string_view random_hex(size_t bytes) {
  return service("random_hex", table({{"bytes", bytes}})).text();
}

// Returns the text of a file of up to 16 MB, or null if there is no such file.
inline View read_file(std::string_view path) {
  return service("read_file", table({{"path", path}}));
}

// Replaces a file in one step. Only the user can read the file and any folders that are made for it.
// With `keep`, a file that already exists is left as it is.
inline void write_file(std::string_view path, std::string_view text, bool keep = false) {
  service("write_file", table({{"path", path}, {"text", text}, {"keep", keep}}));
}

// Adds text to a file in one write, so that lines from several processes do not mix.
inline void append_file(std::string_view path, std::string_view text) {
  service("append_file", table({{"path", path}, {"text", text}}));
}

// Returns the names of all that is in a folder, in order. An absent folder has none.
inline View list_folder(std::string_view path) {
  return service("list_folder", table({{"path", path}}));
}

// Returns the user's home folder, or "" if it is unknown.
inline std::string_view home_folder() {
  return service("home_folder", table({})).text();
}

// Brings the copy of a growing file up to date. A large copy finishes in the background.
// If the disk has no room for it, the copy stays as it was.
inline void mirror_file(std::string_view from, std::string_view to) {
  service("mirror_file", table({{"from", from}, {"to", to}}));
}

// Tells whether a program exists. The name is a path, or is looked up on the PATH.
inline bool has_program(std::string_view name) {
  return !service("find_program", table({{"name", name}})).null();
}

// Throws unless run() would find this program when it starts in `folder`.
inline void require_program(std::string_view name, std::string_view folder) {
  const bool is_path = text::contains(pathname::normal(name), "/");
  if (has_program(is_path ? pathname::from(folder, name) : std::string(name))) return;
  throw std::runtime_error("cannot find the program " + std::string(name) + ", or it is not executable");
}

// Posts to a URL with curl, and returns the body of the answer. `headers` is a table. It throws unless the
// server takes the post. Each try may take `timeout` seconds.
inline std::string_view post(std::string_view url, View headers, std::string_view body, double timeout = 5,
                             int64_t retries = 0) {
  return service("post", table({{"url", url},
                                {"headers", headers},
                                {"body", body},
                                {"timeout", timeout},
                                {"retries", retries}}))
      .text();
}

// Runs a program without a shell, and returns its output. `command` lists the program and its arguments.
// It throws if the time runs out or the exit status is not 0.
inline std::string_view run(View command, std::string_view input = {}, int64_t timeout_ms = 5000,
                            std::string_view folder = {}) {
  return service(
             "run",
             table({{"command", command}, {"input", input}, {"timeout_ms", timeout_ms}, {"folder", folder}}))
      .text();
}

}  // namespace canary
