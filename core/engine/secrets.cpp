#include "engine/secrets.hpp"

#include "util/strings.hpp"

namespace canary {

void Secrets::add(const std::string& secret) {
  // Anything shorter would be found in ordinary words.
  constexpr size_t shortest = 6;
  if (secret.size() >= shortest) secrets_.push_back(secret);
}

std::string Secrets::redact(std::string text) const {
  for (const auto& secret : secrets_) text = text::replace(text, secret, "[secret]");
  return text;
}

Value Secrets::redact(const Value& value) const {
  if (value.is_text()) return redact(value.text());
  if (value.size() == 0) return value;
  Value out;
  for (const auto& [key, member] : value) {
    value.is_list() ? out.push(redact(member)) : out.add(redact(key), redact(member));
  }
  return out;
}

Finding Secrets::redact(Finding finding) const {
  for (std::string* text :
       {&finding.code, &finding.message, &finding.brief, &finding.topic, &finding.details})
    *text = redact(*text);
  finding.fields = redact(finding.fields);
  return finding;
}

}  // namespace canary
