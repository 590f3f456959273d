#include "engine/secrets.hpp"

#include "shell/shell.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr std::string_view mask = "[secret]";
constexpr std::string_view gap = " […] ";  // text::clip() leaves this.
// Anything shorter would be found in ordinary words.
constexpr size_t shortest_secret = 6;
// These keep a huge tool call from delaying its own alarm.
constexpr size_t longest_source = 32'000;
constexpr size_t most_learnt = 200;

// It gives a copy of the value, with each text changed by `change(key, text)`.
Value with_texts(const Value& value, const std::string& key, const auto& change) {
  if (value.is_text()) return change(key, value.text());
  if (value.size() == 0) return value;
  Value out;
  for (const auto& [name, member] : value) {
    value.is_list() ? out.push(with_texts(member, key, change))
                    : out.add(change("", name), with_texts(member, name, change));
  }
  return out;
}

// It adds the places where the text has the credential, or the piece of it that a gap has left.
void find_pieces(std::string_view credential, std::string_view text, std::vector<Span>& found) {
  if (text::contains(mask, credential)) return;
  constexpr size_t none = std::string_view::npos;
  const size_t first_gap = text.find(gap);
  const size_t from = credential.size() >= shortest_secret ? 0 : first_gap;
  for (size_t at = text.find(credential, from); at != none;
       at = text.find(credential, at + credential.size()))
    found.push_back({at, at + credential.size()});

  for (size_t at = first_gap; at != none; at = text.find(gap, at + 1)) {
    const size_t after = at + gap.size();
    for (size_t size = 2; size < credential.size(); ++size) {
      if (text.substr(0, at).ends_with(credential.substr(0, size))) found.push_back({at - size, at});
      if (text.substr(after).starts_with(credential.substr(credential.size() - size)))
        found.push_back({after, after + size});
    }
  }
}

std::string masked(std::string_view text, std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::start);
  std::string out;
  size_t done = 0;
  for (const Span span : spans) {
    if (span.start > done || out.empty()) out.append(text.substr(done, span.start - done)).append(mask);
    done = std::max(done, span.end);
  }
  return out.append(text.substr(done));
}

}  // namespace

void Secrets::add(const std::string& secret) {
  if (secret.size() >= shortest_secret) declared_.push_back(secret);
}

std::string Secrets::redact(std::string text) const {
  text = text::mended(hide_declared(std::move(text)));
  std::vector<Span> spans = credentials_in(text);
  for (const std::string& credential : learnt_) find_pieces(credential, text, spans);
  return masked(text, std::move(spans));
}

Value Secrets::redact(const Value& value) const {
  return with_texts(value, "", [this](const std::string& key, const std::string& text) {
    return !text.empty() && names_a_credential(key) ? std::string(mask) : redact(text);
  });
}

Finding Secrets::redact(Finding finding) const {
  for (std::string* text : {&finding.message, &finding.brief, &finding.topic, &finding.details})
    *text = redact(*text);
  for (std::string& command : finding.commands) command = redact(command);
  for (std::string& quote : finding.quotes) quote = redact(quote);
  finding.code = hide_declared(finding.code);
  finding.fields = redact(finding.fields);
  return finding;
}

Finding Secrets::without_values(Finding finding) {
  const auto replace = [&](const std::string& quoted, const std::string& with) {
    const auto change = [&](const std::string& /*key*/, const std::string& text) {
      return text::replace(text, quoted, with);
    };
    for (std::string* text : {&finding.message, &finding.brief, &finding.details}) *text = change("", *text);
    finding.fields = with_texts(finding.fields, "", change);
  };
  for (auto* list : {&finding.commands, &finding.quotes})
    std::ranges::sort(*list, std::greater(), &std::string::size);
  for (const std::string& command : std::exchange(finding.commands, {}))
    replace(command, shell::outline(command));
  for (const std::string& quote : std::exchange(finding.quotes, {})) {
    if (quote.size() >= shortest_secret) replace(quote, "…");
  }
  return finding;
}

Secrets Secrets::for_quotes_from(const Value& source) const {
  Secrets wiser = *this;
  wiser.learn(source);
  return wiser;
}

std::string Secrets::hide_declared(std::string text) const {
  for (const auto& secret : declared_) text = text::replace(text, secret, mask);
  return text;
}

Value Secrets::hide_declared(const Value& value) const {
  return with_texts(
      value, "", [this](const std::string& /*key*/, const std::string& text) { return hide_declared(text); });
}

std::vector<Span> Secrets::credentials_in(std::string_view text) const {
  std::vector<Span> spans = find_credentials(text);
  for (const Forbidden& forbidden : forbidden_) {
    for (const Span key : forbidden.find_keys(text)) {
      if (key.in(text) != "secret") spans.push_back(key);  // That is the inside of a mask.
    }
  }
  return spans;
}

void Secrets::learn(const Value& source) {
  for (const auto& [_, member] : source) learn(member);
  if (!source.is_text()) return;
  const std::string text = text::mended(text::clip(source.text(), longest_source));
  for (const Span span : credentials_in(text)) {
    // A quote is often put on one line.
    for (const std::string& form : {std::string(span.in(text)), text::replace(span.in(text), "\n", " ")}) {
      if (learnt_.size() < most_learnt && std::ranges::count(learnt_, form) == 0) learnt_.push_back(form);
    }
  }
}

}  // namespace canary
