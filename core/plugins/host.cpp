#include "plugins/host.hpp"

#include <forward_list>

#include "plugins/services.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

static_assert(static_cast<int>(Value::Type::table) == CANARY_TABLE, "the two enums have the same order");

using In = const canary_value_t*;
using Out = canary_value_t*;

std::forward_list<Value> scratch;
SessionServices::Serve serve_session;

const Value nothing;

const Value& in(In value) {
  return value != nullptr ? *static_cast<const Value*>(value) : nothing;
}

Value& out(Out value) {
  return *static_cast<Value*>(value);
}

In or_null(const Value& value) {
  return value.null() ? nullptr : &value;
}

// Each of these texts is a whole string, and so ends in a NUL.
canary_text_t view(std::string_view text) {
  return {text.data(), text.size()};
}

std::optional<Value> serve(const char* name, const Value& arguments) {
  // The session is asked first, because it knows how its client spells the commands in a phrase.
  if (auto value = serve_session ? serve_session(name, arguments) : std::nullopt) return value;
  const Service function = find_service(name);
  return function != nullptr ? std::optional(function(arguments)) : std::nullopt;
}

In service(const char* name, In arguments) noexcept {
  Value& answer = scratch.emplace_front();
  try {
    std::optional<Value> value = serve(name, in(arguments));
    if (!value) return nullptr;
    answer.add("value", std::move(*value));
  } catch (const std::exception& error) {
    answer.add("error", error.what());
  }
  return &answer;
}

}  // namespace

const canary_host_t& host_table() {
  static constexpr canary_host_t table{
      .abi_version = CANARY_ABI_VERSION,
      .size = sizeof(canary_host_t),
      .type = [](In value) noexcept { return static_cast<int>(in(value).type()); },
      .integer = [](In value) noexcept { return in(value).integer(); },
      .real = [](In value) noexcept { return in(value).real(); },
      .text = [](In value) noexcept { return view(in(value).text()); },
      .count = [](In value) noexcept { return in(value).size(); },
      .at = [](In value, size_t index) noexcept { return or_null(in(value).at(index)); },
      .key_at = [](In value, size_t index) noexcept { return view(in(value).key_at(index)); },
      .get = [](In value, const char* key) noexcept { return or_null(in(value)[key]); },
      .scratch = []() noexcept -> Out { return &scratch.emplace_front(); },
      .field = [](Out value, const char* key) noexcept -> Out { return &out(value).field(key); },
      .append = [](Out value) noexcept -> Out { return &out(value).push({}); },
      .erase = [](Out value, size_t index) noexcept { out(value).erase(index); },
      .set_empty = [](Out value, int type) noexcept { out(value).clear(type); },
      .set_bool = [](Out value, int flag) noexcept { out(value) = flag != 0; },
      .set_integer = [](Out value, int64_t number) noexcept { out(value) = number; },
      .set_real = [](Out value, double number) noexcept { out(value) = number; },
      .set_text = [](Out value, const char* data,
                     size_t size) noexcept { out(value) = std::string_view(data, size); },
      .copy = [](Out to, In from) noexcept { out(to) = in(from); },
      .service = service,
      .get_sized = [](In value, const char* key,
                      size_t size) noexcept { return or_null(in(value)[std::string_view(key, size)]); },
      .field_sized = [](Out value, const char* key, size_t size) noexcept -> Out {
        return &out(value).field(std::string_view(key, size));
      },
      .contains =
          [](In value, const char* part, size_t size) noexcept {
            return text::contains(in(value).text(), {part, size}) ? 1 : 0;
          }};
  return table;
}

SessionServices::SessionServices(Serve serve) {
  serve_session = std::move(serve);
}

SessionServices::~SessionServices() {
  serve_session = nullptr;
}

void release_scratch() {
  scratch.clear();
}

}  // namespace canary
