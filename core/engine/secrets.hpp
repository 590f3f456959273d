// The texts that plugins have declared secret. Only the model may see them.
#pragma once

#include "model/finding.hpp"

namespace canary {

class Secrets {
 public:
  void add(const std::string& secret);
  const std::vector<std::string>& all() const { return secrets_; }

  // These put "[secret]" in the place of each.
  std::string redact(std::string text) const;
  Value redact(const Value& value) const;
  Finding redact(Finding finding) const;

 private:
  std::vector<std::string> secrets_;
};

}  // namespace canary
