#include "learning/rule_file.hpp"

#include "config/paths.hpp"
#include "config/toml.hpp"
#include "config/trust.hpp"
#include "model/problem.hpp"
#include "os/files.hpp"
#include "util/encoding.hpp"
#include "util/format.hpp"
#include "util/strings.hpp"

namespace canary::learning {
namespace {

// With this comment, a rule that was declined or deleted stays away, also for the rest of a team.
constexpr std::string_view decided_mark = "# `canary rules learn` leaves the lines with these marks alone:";

std::string mark_of(const Proposal& rule) {
  return text::format("{:06x}", text::fingerprint(rule.keys["quote"].text()) % 0x1000000);
}

Value checks_of(Value keys) {
  for (const char* key : {"says", "from", "quote", "action", "enabled"}) keys.remove(key);
  return keys;
}

Value parsed(const std::string& path, const std::string& text, std::string_view remedy) try {
  return parse_toml(text);
} catch (const TomlError& error) {
  throw Refusal({path, error.line, text::format("{}. {}", error.what(), remedy)});
}

}  // namespace

RuleFile::RuleFile(std::string path)
    : path_(std::move(path)),
      bytes_(os::read_file(path_, os::megabyte)),
      text_(as_text(bytes_.value_or(""))),
      old_rules_(parsed(path_, text_, "Fix the TOML there")["detectors"]["rules"]),
      rules_(old_rules_) {}

bool RuleFile::knows_line(const Proposal& rule) const {
  for (const auto& [_, keys] : old_rules_) {
    if (keys["quote"] == rule.keys["quote"]) return true;
  }
  return std::ranges::any_of(text::split(text_, "\r\n"), [&](std::string_view line) {
    return line.starts_with(decided_mark) && text::is_among(mark_of(rule), line);
  });
}

bool RuleFile::has_same_checks(const Proposal& rule) const {
  for (const auto& [_, keys] : rules_) {
    if (checks_of(keys) == checks_of(rule.keys)) return true;
  }
  return false;
}

std::string RuleFile::free_name(const std::string& wanted) const {
  std::string name = wanted;
  for (int copy = 2; !rules_[name].null(); ++copy) name = text::format("{}_{}", wanted, copy);
  return name;
}

void RuleFile::decide(const Proposal& rule, bool is_accepted) {
  if (!decided_.has(mark_of(rule))) decided_.push(mark_of(rule));
  if (!is_accepted) return;
  rules_.add(rule.name, rule.keys);
  added_ += "\n" + rule.table() + rule.tests();
}

void RuleFile::save() const {
  if (decided_.size() == 0) return;
  std::string more = text::format("{}{} {}\n{}",
                                  text_.empty()           ? ""
                                  : text_.ends_with('\n') ? "\n"
                                                          : "\n\n",
                                  decided_mark, text::replace(text::listed(decided_), ",", ""), added_);
  if (text::contains(text_, "\r\n")) more = text::replace(more, "\n", "\r\n");
  parsed(path_, text_ + more,
         "The new rules cannot go at the end of this file; write its rules and tests as [tables]");
  const bool was_trusted = bytes_ && is_trusted(path_, text_);
  os::make_shared_folder(os::parent_of(path_));
  if (!bytes_) os::make_shared_file(path_);
  os::replace_user_file(path_, bytes_.value_or(""), text_ + more, paths::backups() + "/project-canary.toml");
  if (was_trusted) trust(path_, text_ + more);
}

}  // namespace canary::learning
