#include "cli/setup/config_edit.hpp"

#include "config/toml.hpp"
#include "util/json.hpp"

namespace canary::cli {
namespace {

// Every value by its dotted key, so that two texts can be compared. Nothing if it is not TOML.
using Meaning = std::map<std::string, std::string>;

void flatten(const Value& value, const std::string& key, Meaning& out) {
  if (!value.is_table()) out[key] = to_json(value);
  for (size_t i = 0; value.is_table() && i < value.size(); ++i)
    flatten(value.at(i), dotted(key, value.member(i).key), out);
}

std::optional<Meaning> meaning_of(const std::string& toml) {
  try {
    Meaning out;
    flatten(parse_toml(as_text(toml)), "", out);
    return out;
  } catch (const TomlError&) {
    return std::nullopt;
  }
}

Value parse(const TextFile& config, KeyLines* lines = nullptr) {
  try {
    return parse_toml(as_text(config.text), lines);
  } catch (const TomlError& error) {
    throw Refusal({config.path, error.line, text::format("{}. Fix the TOML there", error.what())});
  }
}

size_t start_of_line(const std::string& text, int line) {
  size_t at = text.starts_with("\uFEFF") ? 3 : 0;
  for (; line > 1 && at < text.size(); --line) at = std::min(text.find('\n', at), text.size() - 1) + 1;
  return at;
}

struct Edit {
  size_t at;
  std::string was;
  std::string header;
  std::string line;
};

}  // namespace

Value get_key(const TextFile& config, const std::string& table, const std::string& key) {
  Value value = parse(config);
  for (std::string rest = dotted(table, key) + "."; !rest.empty(); rest.erase(0, rest.find('.') + 1)) {
    value = Value(value[rest.substr(0, rest.find('.'))]);
  }
  return value;
}

Value set_key(TextFile& config, const std::string& table, const std::string& key, const Value& value) {
  KeyLines lines;
  parse(config, &lines);
  const std::string& text = config.text;
  const std::string full_key = dotted(table, key);
  const std::string rest = config.fitted(text::format(" = {}  # set by `canary install`\n", to_json(value)));

  // TOML has several ways to write a table, so each is tried until one means the right thing.
  std::vector<Edit> edits;
  if (lines.contains(full_key)) {
    const size_t at = start_of_line(text, lines[full_key]);
    const std::string was = text.substr(at, start_of_line(text, lines[full_key] + 1) - at);
    edits.push_back({at, was, "", was.substr(0, was.find_last_not_of(" \t", was.find('=') - 1) + 1) + rest});
  }
  if (!table.empty() && lines.contains(table))
    edits.push_back({start_of_line(text, lines[table] + 1), "", "", key + rest});
  if (!table.empty())
    edits.push_back(
        {text.size(), "", config.fitted(text::format("{}[{}]\n", config.gap(), table)), key + rest});
  edits.push_back({start_of_line(text, 1), "", "", full_key + rest});
  edits.push_back({text.size(), "", config.fitted("\n"), key + rest});

  Meaning wanted = meaning_of(text).value_or(Meaning());
  wanted[full_key] = to_json(value);
  for (const Edit& edit : edits) {
    std::string changed = std::string(text).replace(edit.at, edit.was.size(), edit.header + edit.line);
    if (meaning_of(changed) != wanted) continue;
    config.text = std::move(changed);
    return Value::table({{"key", full_key}, {"was", edit.was}, {"header", edit.header}, {"line", edit.line}});
  }
  throw std::runtime_error(text::format("{}:{}: set {} = {} there by hand. Nothing was changed.", config.path,
                                        std::max(lines[table], 1), full_key, to_json(value)));
}

void unset_key(TextFile& config, const Value& note) {
  const std::string& line = note["line"].text();
  const std::string& header = note["header"].text();
  const size_t at = line.empty() ? std::string::npos : config.text.find(line);
  if (at == std::string::npos) return;
  config.text.replace(at, line.size(), note["was"].text());

  // The header stays if other keys have come under it.
  const size_t header_at = header.empty() ? std::string::npos : config.text.rfind(header, at);
  if (header_at == std::string::npos) return;
  std::string without = std::string(config.text).erase(header_at, header.size());
  if (const auto meaning = meaning_of(without); meaning && meaning == meaning_of(config.text))
    config.text = std::move(without);
}

}  // namespace canary::cli
