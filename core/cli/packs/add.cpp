// A pack is fetched, shown, built and tested in a scratch folder. Only then does anything in the home change.
#include <algorithm>
#include <deque>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/packs/build.hpp"
#include "cli/packs/source.hpp"
#include "cli/packs/summary.hpp"
#include "config/config.hpp"
#include "config/paths.hpp"
#include "os/scratch.hpp"
#include "os/streams.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// A pack that a config has named has a name and a commit from the start.
struct Wish {
  std::string source;
  std::string name = {};
  std::string commit = {};
};

Wish wish_of(const std::string& name, const Value& pin, const Place& place) {
  const std::string& source = pin["source"].text();
  if (source.empty() || !is_commit(pin["commit"].text())) {
    throw Refusal(
        {place.file, place.line,
         text::format("packs.{} needs a source, and a whole commit id as `git rev-parse HEAD` prints it",
                      name)});
  }
  const bool is_relative = source.starts_with('.');
  return {is_relative ? pathname::from(os::parent_of(place.file), source) : source, name,
          pin["commit"].text()};
}

bool is_whole(const Pack& pack) {
  const auto is_there = [&](const std::string& file) {
    return os::file_info(pathname::from(pack.folder, file)).has_value();
  };
  return !pack.folder.empty() && std::ranges::all_of(pack.files, is_there) &&
         std::ranges::all_of(pack.built, is_there);
}

class Addition {
 public:
  // It does all but store the pack. It throws if the pack is no good, or the user declines.
  Addition(const Wish& wish, const PackOptions& options) : options_(options) {
    try {
      prepare(wish);
    } catch (const std::runtime_error& error) {
      const auto* refusal = dynamic_cast<const Refusal*>(&error);
      const std::string why = refusal != nullptr ? refusal->problem.text() : error.what();
      throw std::runtime_error(text::replace(why, scratch_.path + "/new/", "") + ". Nothing was changed.");
    }
  }

  void store() const {
    if (is_up_to_date_) return print(pack_.name + " is up to date.");
    store_pack(pack_);
    const bool replaces = earlier_ && earlier_->record() == pack_.record();
    if (earlier_ && replaces && !remove_files_of(*earlier_))
      print(earlier_->folder + " stays, since it holds files that canary did not make.");
    print(text::format("{} {}. It runs {}, from the next hook on.", replaces ? "Updated" : "Added",
                       pack_.name,
                       pack_.is_pinned ? "where a config names this commit" : "in all your sessions"));
  }

 private:
  void prepare(const Wish& wish) {
    pack_ = fetch_pack(wish.source, wish.commit, scratch_.path);
    pack_.is_pinned = !wish.commit.empty();
    const PackFile file(pack_.config());
    take_name(file, wish);
    find_earlier();
    require_no_clash();

    const std::string changes = earlier_ ? difference(*earlier_, pack_, scratch_.path) : "";
    const bool wants_more = options_.with_sinks && file["sinks"].size() > 0 && !has_same_sinks(file);
    is_up_to_date_ = earlier_ && changes.empty() && earlier_->commit == pack_.commit && !wants_more &&
                     earlier_->record() == pack_.record() && is_whole(*earlier_);
    if (is_up_to_date_) return;

    print(heading_of(pack_) + "\n");
    if (earlier_ && !changes.empty()) {
      print(text::format("It differs from what you have{}:\n{}",
                         earlier_->commit.empty() ? "" : ", commit " + earlier_->commit, changes));
    }
    print(powers_of(pack_, file));
    require_consent(text::format("You can read its files in {}.\nAdd {}?", pack_.folder, pack_.name));
    choose_sinks(file);
    require_no_clash();

    pack_.built = build_pack(pack_);
    for (const std::string& detector : test_pack(pack_)) {
      if (file["detectors"][detector]["asks_model"].flag()) continue;
      print(note_on_asking(detector));
      require_consent("Allow that?");
    }
  }

  void take_name(const PackFile& file, const Wish& wish) {
    pack_.name = file["pack"]["name"].text();
    if (pack_.name.empty()) pack_.name = wish.name;
    if (pack_.name.empty()) pack_.name = os::name_of(text::replace(bare_source(pack_.source), "#", "/"));
    pack_.description = text::one_line(file["pack"]["description"].text(), 200);
    const int line = file.lines.contains("pack.name") ? file.lines.at("pack.name") : 1;
    if (!is_plain_name(pack_.name))
      throw Refusal(
          {file.path, line, "give the pack a name under [pack]: a letter, then letters, digits, _ or -"});
    if (!wish.name.empty() && wish.name != pack_.name)
      throw Refusal({file.path, line, text::format("this pack is {0}; name it as [packs.{0}]", pack_.name)});
  }

  // A pinned pack is compared with any other version of it.
  void find_earlier() {
    for (Pack& other : stored_packs()) {
      const bool is_replaced = other.record() == pack_.record();
      if (other.name != pack_.name || other.folder.empty() || (!is_replaced && !pack_.is_pinned)) continue;
      if (!pack_.is_pinned && bare_source(other.source) != bare_source(pack_.source)) {
        throw std::runtime_error(text::format("you have a pack {0} from {1}; run `canary remove {0}` first",
                                              other.name, other.source));
      }
      earlier_ = std::move(other);
      if (is_replaced) return;
    }
  }

  void require_no_clash() const {
    const Config config = Config::with_pack(paths::project(), pack_);
    for (const Problem& problem : config.problems()) {
      if (problem.file == pack_.config()) throw Refusal({problem.file, problem.line, problem.what});
    }
  }

  void require_consent(const std::string& question) const {
    if (options_.yes) return;
    if (!os::is_terminal(os::Stream::input))
      throw std::runtime_error("there is no terminal to ask you in; give --yes to add it");
    if (!confirm(question, false)) throw std::runtime_error("you have declined");
  }

  bool has_same_sinks(const PackFile& file) const try {
    return earlier_ && earlier_->with_sinks && PackFile(earlier_->config())["sinks"] == file["sinks"];
  } catch (const Refusal&) {
    return false;
  }

  // A sink carries findings away, so --yes alone brings none along with a detector or an update.
  void choose_sinks(const PackFile& file) {
    if (file["sinks"].size() == 0) return;
    const std::string names = text::listed(file["sinks"]);
    const bool is_only_sinks = file["detectors"].size() == 0 && !earlier_ && !pack_.is_pinned;
    pack_.with_sinks =
        options_.with_sinks || is_only_sinks || has_same_sinks(file) ||
        (!options_.yes && confirm(text::format("Also switch its sinks on ({})?", names), false));
    if (!pack_.with_sinks)
      print(text::format("Its sinks stay off ({}). `canary add {} --with-sinks` adds them.", names,
                         pack_.name));
  }

  PackOptions options_;
  os::ScratchFolder scratch_;
  Pack pack_;
  std::optional<Pack> earlier_;
  bool is_up_to_date_ = false;
};

// A plain name means a pack that a config names, or that the user has. Otherwise it is a folder.
Wish wish_for(const std::string& word) {
  if (!is_plain_name(word)) return {word};
  const Config config = Config::for_project(paths::project());
  if (const Value& pin = config["packs"][word]; !pin.null())
    return wish_of(word, pin, config.place(dotted("packs", word)));
  if (os::file_info(word + "/canary.toml")) return {word};
  for (const Pack& pack : stored_packs(false)) {
    if (pack.name == word && !pack.is_pinned && !pack.source.empty()) return {pack.source};
  }
  return {word};
}

}  // namespace

int add_pack(const PackOptions& options) {
  Addition(wish_for(options.word), options).store();
  return 0;
}

// Whoever trusts a config without a terminal has no other way to say yes.
void fetch_pinned_packs(const std::string& config, std::string_view content) {
  KeyLines lines;
  const Value layer = parse_toml(content, &lines);
  const std::vector<Pack> stored = stored_packs();
  std::deque<Addition> additions;
  for (const auto& [name, pin] : layer["packs"]) {
    const Wish wish = wish_of(name, pin, {config, lines[dotted("packs", name)]});
    const auto is_it = [&](const Pack& pack) {
      return pack.name == wish.name && pack.commit == wish.commit && is_whole(pack);
    };
    if (std::ranges::none_of(stored, is_it))
      additions.emplace_back(wish, PackOptions{.yes = !os::is_terminal(os::Stream::input)});
  }
  for (const Addition& addition : additions) addition.store();
}

}  // namespace canary::cli
