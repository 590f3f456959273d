// The project's config, to which learnt rules are added. What the file already holds is never changed.
#pragma once

#include <optional>
#include <string>

#include "learning/proposal.hpp"

namespace canary::learning {

class RuleFile {
 public:
  explicit RuleFile(std::string path);  // It throws for a file that is no TOML.

  const std::string& path() const { return path_; }
  // It tells whether the user has decided on this line before, whatever they have made of its rule since.
  bool knows_line(const Proposal& rule) const;
  bool has_same_checks(const Proposal& rule) const;
  std::string free_name(const std::string& wanted) const;

  void decide(const Proposal& rule, bool is_accepted);
  void save() const;

 private:
  std::string path_;
  std::optional<std::string> bytes_;
  std::string text_;
  Value old_rules_;
  Value rules_;
  std::string added_;
  Value decided_;
};

}  // namespace canary::learning
