#include "drivers/plugins.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/packs/summary.hpp"
#include "cli/plugins/reference.hpp"
#include "config/built_in.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

void print_messages(const Value& plugins) {
  print_raw(built_in("config/lang/en.toml"));
  for (const auto& [_, plugin] : plugins) {
    if (plugin["messages"]["en"].size() > 0) print_raw("\n# " + plugin["name"].text() + "\n");
    for (const auto& [key, words] : plugin["messages"]["en"]) print_raw(key + " = " + to_json(words) + "\n");
  }
}

void print_options(const Value& options, const std::string& indent) {
  for (const auto& [key, option] : options) {
    const std::string value = option["required"].flag() ? " (required)"
                              : key == "*"              ? ""
                                                        : " = " + to_json(option["default"]);
    print(text::format("{}{}{}  # {}", indent, key == "*" ? "NAME" : key, value, explain(option)));
    print_options(option["items"]["options"], indent + "  ");
  }
}

void print_packs() {
  for (const Pack& pack : stored_packs(false)) {
    print(text::format("{}\n  path: {}", heading_of(pack), pack.folder));
    print(pack.is_pinned ? "  It runs only where a config names this commit.\n" : "");
  }
}

}  // namespace

int plugins(const std::string& format) {
  const PluginList list = describe_plugins();
  if (format == "json") print_raw(to_json(list.plugins) + "\n");
  if (format == "schema") print_raw(to_json(json_schema(list.plugins), " ") + "\n");
  if (format == "markdown") print_raw(markdown_reference(list.plugins));
  if (format == "messages") print_messages(list.plugins);
  for (const auto& [_, plugin] : format.empty() ? list.plugins : Value()) {
    print(text::format("{} ({}): {}\n  path: {}", plugin["name"].text(), plugin["role"].text(),
                       plugin["help"].text(), plugin["path"].text()));
    if (plugin["events"].size() > 0) print("  events: " + text::listed(plugin["events"]));
    print_options(plugin["options"], "    ");
    print("");
  }
  if (format.empty()) print_packs();
  for (const auto& problem : list.problems) print_error("canary: " + problem);
  return list.problems.empty() ? 0 : 1;
}

}  // namespace canary::cli
