#include "plugins/messages.hpp"

#include "config/paths.hpp"
#include "config/toml.hpp"
#include "os/files.hpp"
#include "util/format.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

const Value& messages_of(const Plugin& plugin) {
  return plugin.about["messages"];
}

// All messages share one set of keys, as they do in a user's translation.
const Plugin& owner_of(const std::string& key, const std::string& language) {
  const auto has_it = [&](const Plugin& plugin) {
    return find_phrase(language, key, messages_of(plugin)) != nullptr;
  };
  if (has_it(running_plugin())) return running_plugin();
  for (const std::string& file : os::list_folder(paths::bundled_plugins())) {
    if (file.ends_with(pathname::plugin_ending) && has_it(load_plugin(file))) return load_plugin(file);
  }
  throw std::runtime_error("there is no message named " + key + "; add it to the plugin's messages/en.toml");
}

}  // namespace

std::string running_plugins_phrase(const Value& request, bool unattended,
                                   std::span<const Spelling> spellings) {
  const std::string& language = request["language"].text();
  const Value& messages = messages_of(owner_of(request["key"].text(), language));
  const std::string* pattern =
      unattended ? find_phrase(language, request["key"].text() + "_unattended", messages) : nullptr;
  if (pattern == nullptr) pattern = find_phrase(language, request["key"].text(), messages);
  return text::expand(respelled(*pattern, spellings), request["fields"]);
}

const Value& about_code(const Plugin& plugin, std::string_view code) {
  return table_in(plugin.about["codes"])[code];
}

void check_messages(const Plugin& plugin) {
  const auto check = [](const Value& given, const std::string& file) {
    try {
      table_in(given);
    } catch (const TomlError& error) {
      throw std::runtime_error(
          text::format("{}:{}: {}; mend that and build the plugin again", file, error.line, error.what()));
    }
  };
  for (const auto& [language, texts] : messages_of(plugin)) check(texts, "messages/" + language + ".toml");
  check(plugin.about["codes"], "codes.toml");
  for (const auto& [code, about] : table_in(plugin.about["codes"])) {
    if (!about["class"].null() && !text::is_among(about["class"].text(), "slip level setup opinion halt"))
      throw std::runtime_error(
          text::format("codes.toml: the class of {} must be slip, level, setup, opinion or halt", code));
  }
}

}  // namespace canary
