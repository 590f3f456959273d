#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/packs/summary.hpp"
#include "config/config.hpp"
#include "config/options.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "session/own_files.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// The user's own words about the pack stay, and would be told as mistakes at the next hook.
void tell_of_leftovers(const Config& before, const std::string& name) {
  const Config config = Config::for_project(paths::project());
  const auto tell = [&](const std::string& key) {
    const Place place = config.place(key);
    print(text::format("{}:{}: {} still names it; take that out.", place.file, place.line, key));
  };
  if (!config["packs"][name].null()) tell(dotted("packs", name));
  for (const char* section : {"detectors", "sinks"}) {
    for (const auto& [own, _] : config[section]) {
      const std::string key = dotted(section, own);
      if (before.is_from_pack(key) && !config.is_from_pack(key)) tell(key);
      for (const auto& [unused, input] : config[section][own]["inputs"]) {
        const std::string source = dotted("detectors", input.text());
        if (before.is_from_pack(source) && !config.is_from_pack(source)) tell(dotted(key, "inputs"));
      }
    }
  }
}

}  // namespace

int remove_packs(const PackOptions& options) {
  std::vector<Pack> packs = stored_packs();
  Value names = Value::list();
  for (const Pack& pack : packs) {
    if (!names.has(pack.name)) names.push(pack.name);
  }
  if (!names.has(options.word)) {
    throw std::runtime_error(
        text::format("there is no pack \"{}\"; {}", options.word,
                     names.size() == 0 ? "you have none" : suggest(options.word, names)));
  }
  std::erase_if(packs, [&](const Pack& pack) { return pack.name != options.word; });
  for (const Pack& pack : packs) print(heading_of(pack));
  if (!options.yes && !confirm(text::format("Remove {}?", options.word), false)) {
    print("Nothing was changed.");
    return 1;
  }

  const Config before = Config::for_project(paths::project());
  for (const Pack& pack : packs) {
    forget_instances_of(pack);
    if (pack.folder.empty())
      print(text::format("Its record was damaged, so its files stay in {}.", paths::packs()));
    if (!remove_pack(pack)) print(pack.folder + " stays, since it holds files that canary did not make.");
  }
  os::remove_if_empty(paths::data());
  print(text::format("Removed {}.", options.word));
  tell_of_leftovers(before, options.word);
  return 0;
}

}  // namespace canary::cli
