// Decides what may leave the session unmasked. A secret is a text that a plugin has declared, such as the
// token, or a credential: a password or a key that happens to be in the conversation.
#pragma once

#include "engine/credentials.hpp"
#include "model/finding.hpp"

namespace canary {

class Secrets {
 public:
  void add(const std::string& secret);
  void add(Forbidden forbidden) { forbidden_.push_back(std::move(forbidden)); }
  const std::vector<std::string>& all() const { return declared_; }

  // These put "[secret]" in the place of each secret. Call them before you clip a text.
  std::string redact(std::string text) const;
  Value redact(const Value& value) const;
  Finding redact(Finding finding) const;

  // Patterns will always miss some passwords. So this leaves of each command that a masked finding quotes
  // only its program and subcommand, and nothing of its other quotes.
  static Finding without_values(Finding finding);

  // A quote from `source` may have been clipped, so that it has only a piece of a credential, or lacks the
  // label. The result knows the credentials in `source`, and masks them there too.
  Secrets for_quotes_from(const Value& source) const;

  // These mask only what was declared. They are quick enough for every hook, and are for what stays in the
  // session.
  std::string hide_declared(std::string text) const;
  Value hide_declared(const Value& value) const;

 private:
  std::vector<Span> credentials_in(std::string_view text) const;
  void learn(const Value& source);

  std::vector<std::string> declared_;
  std::vector<Forbidden> forbidden_;
  std::vector<std::string> learnt_;
};

}  // namespace canary
