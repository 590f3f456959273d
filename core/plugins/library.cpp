#include "plugins/library.hpp"

#include <boost/dll/shared_library.hpp>
#include <map>

#include "config/options.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "plugins/host.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

using text::join;

constexpr const char* entry_symbol = "canary_plugin_entry";
// What version 1 requires; members added later are optional.
constexpr size_t least_entry_size = offsetof(canary_plugin_t, handle) + sizeof(canary_plugin_t::handle);

Value installed_names() {
  Value names = Value::list();
  for (const auto& file : installed_plugins()) {
    if (!names.has(type_name(file))) names.push(type_name(file));
  }
  return names;
}

const canary_plugin_t* entry_of(const boost::dll::shared_library& library, const std::string& path) {
  if (!library.has(entry_symbol)) {
    throw std::runtime_error(join(path, " is not a canary plugin; it must define ", entry_symbol));
  }
  const auto& entry = library.get<const canary_plugin_t>(entry_symbol);
  if (entry.abi_version != CANARY_ABI_VERSION) {
    throw std::runtime_error(join(path, " is built for plugin ABI ", std::to_string(entry.abi_version),
                                  ", not ", std::to_string(CANARY_ABI_VERSION),
                                  "; rebuild it against this canary"));
  }
  if (entry.size < least_entry_size || entry.describe == nullptr || entry.handle == nullptr) {
    throw std::runtime_error(join(path, " has an incomplete entry; set size, describe and handle"));
  }
  return &entry;
}

}  // namespace

std::vector<std::string> installed_plugins() {
  std::vector<std::string> files;
  for (const auto& folder : paths::plugin_folders()) {
    for (const auto& file : os::list_folder(folder)) {
      const auto same_name = [&](const std::string& other) {
        return os::name_of(other) == os::name_of(file);
      };
      if (file.ends_with(".so") && std::ranges::none_of(files, same_name)) files.push_back(file);
    }
  }
  return files;
}

std::string type_name(const std::string& path) {
  const std::string stem = os::stem_of(path);
  return stem.ends_with(".sink") ? os::stem_of(stem) : stem;
}

void require_bundled_plugins() {
  if (os::file_info(paths::bundled_plugins())) return;
  throw MissingPlugin(join("canary's plugins are not at ", paths::bundled_plugins(),
                           "; keep the program's bin and lib folders together, and link to it"));
}

std::string find_plugin(const std::string& type, const std::string& base_folder, bool sink) {
  if (text::contains(type, "/") || type.ends_with(".so")) {
    const std::string path = type.starts_with("~/")  ? os::home_folder() + type.substr(1)
                             : type.starts_with('/') ? type
                                                     : join(base_folder, "/", type);
    if (!os::file_info(path)) throw MissingPlugin(join("there is no plugin at ", path, "; correct the path"));
    return os::real_path(path);
  }
  for (const auto& folder : paths::plugin_folders()) {
    if (std::string path = join(folder, "/", type, ".sink.so"); sink && os::file_info(path)) return path;
    if (std::string path = join(folder, "/", type, ".so"); os::file_info(path)) return path;
  }
  require_bundled_plugins();
  const Value names = installed_names();
  if (names.has(type)) {
    throw MissingPlugin(join("the file of the plugin \"", type, "\" cannot be read; mend the link to it, ",
                             "or reinstall canary"));
  }
  const std::string hint = suggest(type, names);
  throw MissingPlugin(join("there is no plugin named \"", type, "\"; ",
                           hint.ends_with('?') ? hint
                                               : join("put ", type, ".so in ", paths::user_plugins(),
                                                      ", correct the name, or reinstall canary")));
}

const Plugin& load_plugin(const std::string& path) {
  struct Loaded {
    boost::dll::shared_library library;
    Plugin plugin;
  };
  // Never destroyed: unloading would run a plugin's code outside any supervision.
  static auto& loaded = *new std::map<std::string, Loaded>;
  if (const auto found = loaded.find(path); found != loaded.end()) return found->second.plugin;

  boost::dll::shared_library library;
  try {
    library.load(path, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
  } catch (const std::system_error& error) {
    throw MissingPlugin(join("cannot load ", path, "; rebuild or reinstall it (", error.what(), ")"));
  }
  const canary_plugin_t* entry = entry_of(library, path);
  Value no_state;
  Plugin plugin{path, entry, call_plugin(entry->describe, {}, no_state)};
  return loaded.emplace(path, Loaded{std::move(library), std::move(plugin)}).first->second.plugin;
}

Value call_plugin(void (*function)(const canary_call_t*), const CallInputs& inputs, Value& state) {
  Value result;
  const canary_call_t call{.abi_version = CANARY_ABI_VERSION,
                           .size = sizeof(canary_call_t),
                           .host = &host_table(),
                           .options = inputs.options,
                           .session = inputs.session,
                           .prepared = inputs.prepared,
                           .event = inputs.event,
                           .earlier = inputs.earlier,
                           .finding = inputs.finding,
                           .state = &state,
                           .result = &result};
  if (function != nullptr) function(&call);
  release_scratch();
  if (!result["error"].null()) throw std::runtime_error(result["error"].text());
  return result;
}

}  // namespace canary
