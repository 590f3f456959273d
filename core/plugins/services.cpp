#include "plugins/services.hpp"

#include <ranges>

#include "config/checkout.hpp"
#include "config/read_text.hpp"
#include "net/http.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "plugins/messages.hpp"
#include "plugins/mirror.hpp"
#include "plugins/running_scripts.hpp"
#include "shell/shell.hpp"
#include "util/fields.hpp"
#include "util/json.hpp"
#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

using Arguments = const Value&;

std::string path_in(Arguments in) {
  return pathname::normal(in["path"].text());
}

Value match(Arguments in) {
  return first_match(in["pattern"].text(), in["text"].text(), unless_zero(in["timeout_ms"].integer()));
}

Value read_file(Arguments in) {
  return read_text(path_in(in), 16 * os::megabyte);
}

Value write_file(Arguments in) {
  if (in["keep"].flag()) return os::create_file(path_in(in), in["text"].text());
  os::write_file(path_in(in), in["text"].text());
  return true;
}

Value append_file(Arguments in) {
  os::append_file(path_in(in), in["text"].text());
  return {};
}

Value list_folder(Arguments in) {
  Value names = Value::list();
  for (const std::string& path : os::list_folder(path_in(in))) names.push(os::name_of(path));
  return names;
}

Value mirror_file(Arguments in) {
  canary::mirror_file(pathname::normal(in["from"].text()), pathname::normal(in["to"].text()));
  return {};
}

Value find_program(Arguments in) {
  return os::find_program(in["name"].text());
}

os::Command command_in(Arguments in) {
  os::Command command{.arguments = {}, .input = in["input"].text(), .folder = in["folder"].text()};
  if (!in["timeout_ms"].null()) command.timeout = in["timeout_ms"].integer();
  for (const auto& [_, word] : in["command"]) command.arguments.push_back(word.text());
  return command;
}

Value run(Arguments in) {
  const os::Command command = command_in(in);
  const os::Exit exit = os::run(command);
  if (exit.failure.empty()) return exit.output;
  throw std::runtime_error(command.arguments[0] + " " + exit.explained());
}

Value ask_running_script(Arguments in) {
  os::Command command = command_in(in);
  command.input = to_json(in["question"]) + "\n";
  return ask_script(in["key"].text(), command);
}

shell::Start start_of(Arguments in) {
  return {in["folder"].text(), os::variable("HOME")};
}

Value parse_command(Arguments in) {
  return shell::describe(*shell::parse(in["text"].text()), start_of(in));
}

Value find_commands(Arguments in) {
  Value found = Value::list();
  for (const size_t position : shell::find_commands(in["text"].text(), in["pattern"].text()))
    found.push(shell::describe(*shell::parse(in["text"].text()), position, start_of(in)));
  return found;
}

Value changed_paths(Arguments in) {
  return to_value(shell::changed_paths(in["text"].text(), start_of(in)));
}

Value branch_named(Arguments in) {
  const auto checkout = checkout_of(path_in(in));
  return checkout ? checkout->branch_named(in["name"].text()) : "";
}

// A mark right after a backtick is code.
Value without_any_comment(Arguments in) {
  std::string rest = text::mended(without_comments(in["text"].text()));
  for (const auto inline_ones = all_matches("(?s)(?<!`)<!--.*?-->", rest);
       const Span span : std::views::reverse(inline_ones))
    rest.erase(span.start, span.end - span.start);
  return rest;
}

Value has_role(Arguments in) {
  const auto* role = std::ranges::find(shell::role_table, in["role"].text(), &shell::Role::id);
  if (role == shell::role_table.end()) throw std::runtime_error("there is no role " + in["role"].text());
  return text::is_among(in["program"].text(), role->programs);
}

Value locate(Arguments in) {
  Value place = Value::table({{"path", os::real_path(path_in(in))}});
  if (const auto checkout = checkout_of(path_in(in))) {
    place.add("tree", checkout->tree);
    place.add("repository", checkout->repository);
    place.add("branch", checkout->branch());
  }
  return place;
}

}  // namespace

Service find_service(std::string_view name) {
  static constexpr auto services = std::to_array<std::pair<std::string_view, Service>>({
      {"expand", [](Arguments in) { return Value(text::expand(in["text"].text(), in["fields"])); }},
      {"match", match},
      {"phrase", [](Arguments in) { return Value(running_plugins_phrase(in)); }},
      {"to_json", [](Arguments in) { return Value(to_json(in["value"])); }},
      {"from_json", [](Arguments in) { return parse_json(in["text"].text()).value_or(Value()); }},
      {"random_hex",
       [](Arguments in) { return Value(os::random_hex(static_cast<size_t>(in["bytes"].integer()))); }},
      {"read_file", read_file},
      {"write_file", write_file},
      {"append_file", append_file},
      {"list_folder", list_folder},
      {"home_folder", [](Arguments /*none*/) { return Value(os::variable("HOME")); }},
      {"mirror_file", mirror_file},
      {"find_program", find_program},
      {"run", run},
      {"ask_script", ask_running_script},
      {"post", [](Arguments in) { return Value(net::post(from_value<net::Post>(in))); }},
      {"parse_command", parse_command},
      {"find_commands", find_commands},
      {"changed_paths", changed_paths},
      {"is_too_large", [](Arguments in) { return Value(shell::is_too_large(in["text"].text())); }},
      {"read_markdown",
       [](Arguments in) { return read_markdown(in["text"].text(), in["with_commands"].flag()); }},
      {"without_comments", without_any_comment},
      {"locate", locate},
      {"branch_named", branch_named},
      {"has_role", has_role},
      {"is_running", [](Arguments in) { return Value(os::is_running(in["process"].integer())); }},
  });
  for (const auto& [known, function] : services) {
    if (known == name) return function;
  }
  return nullptr;
}

}  // namespace canary
