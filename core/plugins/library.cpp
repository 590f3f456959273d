#include "plugins/library.hpp"

#include <boost/dll/shared_library.hpp>
#include <map>

#include "config/options.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "plugins/host.hpp"
#include "util/fs_path.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr const char* entry_symbol = "canary_plugin_entry";
// Version 1 requires this much. Members added later are optional.
constexpr size_t least_entry_size = offsetof(canary_plugin_t, handle) + sizeof(canary_plugin_t::handle);

// A service may load another plugin while the first one waits.
std::vector<const Plugin*> calling;

Value installed_names() {
  Value names = Value::list();
  for (const auto& file : installed_plugins()) {
    if (!names.has(type_name(file))) names.push(type_name(file));
  }
  return names;
}

// It gives "" for a type that is a name. One config can serve several systems, so on Windows ".so" means
// ".dll".
std::string file_named_by(const std::string& type) {
  if (type.ends_with(".so"))
    return pathname::normal(type.substr(0, type.rfind('.'))) + pathname::plugin_ending;
  const std::string path = pathname::normal(type);
  return text::contains(path, "/") || path.ends_with(pathname::plugin_ending) ? path : "";
}

const canary_plugin_t* entry_of(const boost::dll::shared_library& library, const std::string& path) {
  if (!library.has(entry_symbol)) {
    throw std::runtime_error(
        text::format("{} is not a canary plugin; it must define {}", path, entry_symbol));
  }
  const auto& entry = library.get<const canary_plugin_t>(entry_symbol);
  if (entry.abi_version != CANARY_ABI_VERSION) {
    throw std::runtime_error(
        text::format("{} is built for plugin ABI {}, not {}; rebuild it against this canary", path,
                     entry.abi_version, CANARY_ABI_VERSION));
  }
  if (entry.size < least_entry_size || entry.describe == nullptr || entry.handle == nullptr) {
    throw std::runtime_error(text::format("{} has an incomplete entry; set size, describe and handle", path));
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
      if (file.ends_with(pathname::plugin_ending) && std::ranges::none_of(files, same_name))
        files.push_back(file);
    }
  }
  return files;
}

std::string type_name(const std::string& path) {
  const std::string stem = os::stem_of(path);
  return stem.ends_with(".sink") ? os::stem_of(stem) : stem;
}

std::string find_plugin(const std::string& type, const std::string& base_folder, bool sink) {
  if (const std::string file = file_named_by(type); !file.empty()) {
    const std::string path = pathname::from(base_folder, os::with_home(file));
    if (!os::file_info(path))
      throw MissingPlugin(text::format("there is no plugin at {}; correct the path", path));
    return os::real_path(path);
  }
  for (const auto& folder : paths::plugin_folders()) {
    // Windows and macOS would find the file in any letter case, and the config would then mean something
    // else.
    if (type != text::lower(type) && !installed_names().has(type)) break;
    const std::string stem = text::format("{}/{}", folder, type);
    if (std::string path = stem + ".sink" + pathname::plugin_ending; sink && os::file_info(path)) return path;
    if (std::string path = stem + pathname::plugin_ending; os::file_info(path)) return path;
  }
  if (const auto problem = paths::bundled_plugins_problem(); !problem.empty()) throw MissingPlugin(problem);
  const Value names = installed_names();
  if (names.has(type)) {
    throw MissingPlugin(text::format(
        "the file of the plugin \"{}\" cannot be read; mend the link to it, or reinstall canary", type));
  }
  throw MissingPlugin(text::format("there is no plugin named \"{}\"; {}", type,
                                   nearest(type, names)
                                       ? suggest(type, names)
                                       : text::format("put {}{} in {}, correct the name, or reinstall canary",
                                                      type, pathname::plugin_ending, paths::user_plugins())));
}

const Plugin& load_plugin(const std::string& path) {
  struct Loaded {
    boost::dll::shared_library library;
    Plugin plugin;
  };
  // It is never destroyed, because unloading would run a plugin's code outside any supervision.
  static auto& loaded = *new std::map<std::string, Loaded>;
  if (const auto found = loaded.find(path); found != loaded.end()) return found->second.plugin;

  boost::dll::shared_library library;
  try {
    library.load(fs_path(path), boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
  } catch (const std::system_error& error) {
    throw MissingPlugin(text::format("cannot load {}; rebuild or reinstall it ({})", path, error.what()));
  } catch (...) {
    // The plugin has thrown through the system's loader, which now holds its lock for good.
    std::abort();
  }
  const canary_plugin_t* entry = entry_of(library, path);
  Value no_state;
  Plugin plugin{path, entry, {}};
  plugin.about = call_plugin(plugin, &canary_plugin_t::describe, {}, no_state);
  plugin.about.field("prepares") = entry->prepare != nullptr;
  return loaded.emplace(path, Loaded{std::move(library), std::move(plugin)}).first->second.plugin;
}

const Plugin& running_plugin() {
  return *calling.back();
}

Value call_plugin(const Plugin& plugin, PluginFunction function, const CallInputs& inputs, Value& state) {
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
  calling.push_back(&plugin);
  if (plugin.entry->*function != nullptr) (plugin.entry->*function)(&call);
  calling.pop_back();
  if (calling.empty()) release_scratch();
  if (!result["error"].null()) throw std::runtime_error(result["error"].text());
  return result;
}

}  // namespace canary
